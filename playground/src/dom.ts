export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Strings among the children become text nodes, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A long name that wraps before its dots and words, and not in the middle of one. */
export function breakable(name: string): Node {
  const fragment = document.createDocumentFragment();
  for (const part of name.split(/(?=\.|[A-Z][a-z])/)) fragment.append(part, document.createElement("wbr"));
  return fragment;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Takes more children than a call may have arguments. */
export function fill(parent: HTMLElement, children: Node[]): void {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

/** As `fill`, but a child that stays is not touched, and so not laid out again. */
export function arrange(parent: HTMLElement, children: Element[]): void {
  const staying = new Set(children);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
