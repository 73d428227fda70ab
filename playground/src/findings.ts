// The verdict in one line, and the list of findings below it.

import type { PlacedFinding, Verdict } from "kubeverdict";

import { breakable, byId, element, fill } from "./dom";
import { type Judgement, type Outcome, outcomeOf } from "./messages";

export const OUTCOMES: Record<Outcome, { sign: string; words: string }> = {
  accepted: { sign: "✓", words: "Accepted" },
  warned: { sign: "!", words: "Accepted with remarks" },
  refused: { sign: "✕", words: "Refused" },
  unreadable: { sign: "✕", words: "Not readable" },
  unchecked: { sign: "?", words: "Not fully checked" },
  none: { sign: "·", words: "Nothing to judge" },
};

export function showHeadline(outcome: Outcome, text: string): void {
  const sign = element("span", { className: "sign", ariaHidden: "true" }, OUTCOMES[outcome].sign);
  byId("verdict").className = outcome;
  byId("verdict").replaceChildren(sign, text);
}

export function showFindings(judgement: Judgement, jumpTo: (finding: PlacedFinding) => void): void {
  const { settings, verdicts, problem } = judgement;
  const outcome = outcomeOf(verdicts);
  const release = ` on ${settings.kubernetesVersion ?? ""}`;
  const caveat = verdicts.some((verdict) => verdict.approximate) ? " (approximate for this release)" : "";
  const isJudged = outcome !== "none" && outcome !== "unreadable";
  if (problem === undefined) showHeadline(outcome, OUTCOMES[outcome].words + (isJudged ? release + caveat : ""));
  else showHeadline("unreadable", problem);
  fill(byId("findings"), verdicts.map((verdict) => section(verdict, jumpTo)));
}

function section(verdict: Verdict, jumpTo: (finding: PlacedFinding) => void): HTMLElement {
  const { identity, findings, omitted } = verdict;
  const name = identity ? `${identity.kind} ${identity.name}` : `Document at line ${verdict.line}`;
  const status = `${verdict.update ? "update " : ""}${verdict.status}`;
  const items = findings.map((finding) => element("li", {}, entry(finding, jumpTo)));
  if (omitted > 0) items.push(element("li", { className: "hint" }, `and ${omitted} more`));
  return element(
    "section",
    {},
    element("h3", {}, name, element("span", { className: `tag ${verdict.status}` }, status)),
    element("ul", {}, ...items),
  );
}

function entry(finding: PlacedFinding, jumpTo: (finding: PlacedFinding) => void): HTMLElement {
  return element(
    "button",
    { className: `finding ${finding.severity}`, onclick: () => jumpTo(finding) },
    element("span", { className: "severity" }, finding.severity),
    // "<nil>" is the server's path for the whole object.
    element("code", {}, breakable(finding.field === "<nil>" ? "" : finding.field)),
    element("span", { className: "line" }, `line ${finding.line}`),
    element("span", { className: "message" }, finding.message, " ", element("code", {}, `[${finding.code}]`)),
  );
}
