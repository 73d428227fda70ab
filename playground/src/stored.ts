// "What the server would store", with what was added and dropped, and by which plugin.

import type { Verdict } from "kubeverdict";

import { byId, counted, element, fill } from "./dom";
import { MOST_SHOWN, OUTCOMES, titleOf } from "./outcome";
import type { Json } from "./pairs";
import { type Line, lines } from "./yaml";

const TAGS = { same: "span", added: "ins", dropped: "del" } as const;

export function showStored(verdicts: Verdict[]): void {
  const rows = verdicts.slice(0, MOST_SHOWN).flatMap((verdict, index) => [...(index > 0 ? [plain("---")] : []), ...rowsOf(verdict)]);
  if (verdicts.length > MOST_SHOWN) rows.push(plain(`# and ${counted(verdicts.length - MOST_SHOWN, "more object")}`));
  fill(byId("stored"), rows);
}

function plain(text: string): HTMLElement {
  return element("span", {}, text);
}

function rowsOf(verdict: Verdict): HTMLElement[] {
  const { sentText, storedText, status, mutations = [] } = verdict;
  if (storedText === undefined) {
    return [plain(`# ${titleOf(verdict)} is ${OUTCOMES[status].words.toLowerCase()}, so there is nothing to show.`)];
  }
  const change = ({ mark, path }: Line): string => mark + path;
  const plugins = new Map<string, string>();
  for (const { plugin, beforeText, afterText } of mutations) {
    const changed = lines(exact(beforeText), exact(afterText)).filter((line) => line.mark !== "same");
    for (const line of changed) plugins.set(change(line), plugin);
  }
  return lines(exact(sentText), exact(storedText)).map((line) => {
    const plugin = plugins.get(change(line));
    return element(TAGS[line.mark], {}, line.text, ...(plugin ? [element("span", { className: "plugin" }, `  # ${plugin}`)] : []));
  });
}

/** A browser that gives the reviver no source text rounds the integer. */
function exact(text = "null"): Json {
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? "";
    return !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  }) as Json;
}
