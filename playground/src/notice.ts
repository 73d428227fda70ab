// One message at a time. It floats, so that it moves nothing, and goes with the next change.

import { byId, element } from "./dom";

const notice = byId("notice");
const message = notice.firstElementChild as HTMLElement;

export function notify(text: string, undo?: () => void): void {
  dismiss();
  message.textContent = text;
  if (undo) notice.append(element("button", { onclick: undo }, "Undo"));
  notice.append(element("button", { ariaLabel: "Dismiss", onclick: dismiss }, "✕"));
}

export function dismiss(): void {
  message.textContent = "";
  for (const button of notice.querySelectorAll("button")) button.remove();
}
