// The findings of each object, the worst object first.

import type { PlacedFinding, Verdict } from "kubeverdict";

import { arrange, breakable, byId, counted, element } from "./dom";
import { startOf } from "./editor";
import { lacksPair } from "./headline";
import { MOST_SHOWN, WORST_FIRST, nameOf, outcomeOf, signOf, titleOf } from "./outcome";
import type { State } from "./state";
import type { Judgement } from "./worker";
import type { Workspace } from "./workspace";

type Editors = Pick<Workspace, "manifest" | "old">;

/** What each section on the page was made from. A keystroke seldom changes more than one. */
const signatures = new WeakMap<Element, string>();

export function showFindings(state: State, judgement: Judgement, editors: Editors): void {
  const rank = (verdict: Verdict): number => WORST_FIRST.indexOf(outcomeOf(verdict));
  const sorted = judgement.verdicts.toSorted((one, other) => rank(one) - rank(other));
  const list = byId("findings");
  const shown = new Map([...list.children].map((part) => [signatures.get(part), part]));
  const parts = sorted.slice(0, MOST_SHOWN).map((verdict) => {
    const signature = JSON.stringify({ ...verdict, line: titleOf(verdict) });
    const part = shown.get(signature) ?? section(verdict, editors);
    shown.delete(signature);
    signatures.set(part, signature);
    return part;
  });
  if (sorted.length > 0 && lacksPair(state, judgement)) parts.unshift(unpairedSection(judgement, editors));
  if (sorted.length > MOST_SHOWN) parts.push(hint(`and ${counted(sorted.length - MOST_SHOWN, "more object")}`));
  arrange(list, parts);
}

function hint(text: string): HTMLElement {
  return element("p", { className: "hint" }, text);
}

function link(text: string, onclick: () => void): HTMLElement {
  return element("button", { className: "link", onclick }, text);
}

function unpairedSection({ unpaired }: Judgement, { old }: Editors): HTMLElement {
  const items = unpaired.slice(0, MOST_SHOWN).map(({ name, line }) => link(`${name}, line ${line}`, () => old.select(startOf(line))));
  const title = unpaired.length > 0 ? `${counted(unpaired.length, "earlier object")} without a match` : "No object has an earlier form";
  return element(
    "section",
    { className: "unpaired" },
    element("h3", { className: "warned" }, signOf("warned"), title),
    element("ul", { className: "links" }, ...items.map((item) => element("li", {}, item))),
    hint("A change is judged only where group, kind, namespace and name agree. Any other object is judged as new."),
  );
}

function section(verdict: Verdict, editors: Editors): HTMLElement {
  const { findings, omitted, template, status, change } = verdict;
  const outcome = outcomeOf(verdict);
  const tag = [change, status, findings.length > 0 && counted(findings.length + omitted, "finding")].filter(Boolean).join(", ");
  const heading = element("h3", { className: outcome }, signOf(outcome), titleOf(verdict), element("span", { className: "tag" }, tag));
  const parts: HTMLElement[] = [heading];
  if (template) parts.push(hint(`from ${template}`));
  if (findings.length > 0) parts.push(element("ul", {}, ...findings.map((finding) => entry(finding, editors))));
  if (omitted > 0) parts.push(hint(`and ${omitted} more`));
  if (status === "refused") parts.push(hint(whatIsHidden(findings)));
  return element("section", {}, ...parts);
}

function whatIsHidden(findings: PlacedFinding[]): string {
  const plugin = findings.find((finding) => finding.severity === "error")?.plugin;
  return `The server stops at ${plugin ?? "the first stage that fails"}, so more may show once this is fixed.`;
}

function entry(finding: PlacedFinding, { manifest }: Editors): HTMLElement {
  const { severity, field, line, message, code, plugin, related } = finding;
  const links: HTMLElement[] = [element("a", { href: `codes.html#${code}`, target: "_blank", title: "Explain this code" }, code)];
  if (plugin) links.push(element("span", {}, `by ${plugin}`));
  if (related) {
    const at = related.line;
    links.push(at ? link(`${nameOf(related)}, line ${at}`, () => manifest.select(startOf(at))) : element("span", {}, nameOf(related)));
  }
  const jump = element(
    "button",
    { className: "jump", onclick: () => manifest.select(finding) },
    element("span", { className: "severity" }, severity),
    // "<nil>" is the server's path for the whole object.
    element("code", {}, breakable(field === "<nil>" ? "" : field)),
    element("span", { className: "line" }, `line ${line}`),
    element("span", { className: "message" }, message),
  );
  return element("li", { className: `finding ${severity}` }, jump, element("p", { className: "links" }, ...links));
}
