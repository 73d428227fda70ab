// The verdict on the whole manifest, with its counts.

import type { Severity, Verdict } from "kubeverdict";

import { byId, counted, element } from "./dom";
import { OUTCOMES, type Outcome, WORST_FIRST, isPaired, outcomeOf, signOf, worstOf } from "./outcome";
import type { State } from "./state";
import type { Judgement } from "./worker";

const COUNTED: Partial<Record<Severity, (count: number) => string>> = {
  error: (count) => counted(count, "error"),
  warning: (count) => counted(count, "warning"),
  dropped: (count) => `${count} dropped`,
  advice: (count) => `${count} advice`,
};

export function showHeadline(outcome: Outcome, title: string, detail: string): void {
  Object.assign(byId("verdict"), { className: `card ${outcome}`, ariaBusy: "false" }).replaceChildren(
    element("p", { className: "title" }, signOf(outcome), title),
    element("p", { className: "counts" }, detail),
  );
}

/** Whether "Is an update" has had no effect on some earlier form, or on anything at all. */
export function lacksPair(state: State, { verdicts, unpaired }: Judgement): boolean {
  return state.old !== null && (unpaired.length > 0 || !verdicts.some(isPaired));
}

export function showVerdict(state: State, judgement: Judgement): void {
  const { verdicts, problem } = judgement;
  if (problem) return showHeadline("unreadable", "Not judged", problem.message);
  if (verdicts.length === 0) return showHeadline("none", "Nothing to judge", "Paste a manifest, drop files or choose an example.");
  const outcome = worstOf(verdicts.map(outcomeOf), lacksPair(state, judgement));
  const title = [
    OUTCOMES[outcome].words,
    outcome === "unreadable" ? "" : ` on ${state.release}`,
    state.old !== null && !verdicts.some(isPaired) ? ", not as an update" : "",
    verdicts.some((verdict) => verdict.approximate) ? " (approximate)" : "",
  ];
  showHeadline(outcome, title.join(""), [objectCounts(verdicts), findingCounts(verdicts)].filter(Boolean).join(" · "));
}

function objectCounts(verdicts: Verdict[]): string {
  const outcomes = verdicts.map(outcomeOf);
  const parts = WORST_FIRST.flatMap((outcome) => {
    const count = outcomes.filter((own) => own === outcome).length;
    return count > 0 ? [`${count} ${outcome === "warned" ? "with remarks" : OUTCOMES[outcome].words.toLowerCase()}`] : [];
  });
  return counted(verdicts.length, "object") + (verdicts.length > 1 ? `: ${parts.join(", ")}` : "");
}

function findingCounts(verdicts: Verdict[]): string {
  const findings = verdicts.flatMap((verdict) => verdict.findings);
  const omitted = verdicts.reduce((sum, verdict) => sum + verdict.omitted, 0);
  const parts = Object.entries(COUNTED).flatMap(([severity, say]) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? [say(count)] : [];
  });
  return [...parts, ...(omitted > 0 ? [`${omitted} more`] : [])].join(", ");
}
