// One word for an object, or for a whole manifest.

import type { Status, Verdict } from "kubeverdict";

import { element } from "./dom";

export type Outcome = Status | "warned" | "none" | "pending";

/** The worst comes first. */
export const OUTCOMES: Record<Outcome, { sign: string; words: string }> = {
  unreadable: { sign: "✕", words: "Not readable" },
  refused: { sign: "✕", words: "Refused" },
  unchecked: { sign: "?", words: "Not fully checked" },
  warned: { sign: "!", words: "Accepted with remarks" },
  accepted: { sign: "✓", words: "Accepted" },
  skipped: { sign: "–", words: "Left out by the tool" },
  none: { sign: "·", words: "Not judged" },
  pending: { sign: "…", words: "Being judged" },
};

export const WORST_FIRST = Object.keys(OUTCOMES) as Outcome[];

/** Each view shows this many objects at most. All count for the verdict. */
export const MOST_SHOWN = 300;

export function outcomeOf({ status, findings }: Verdict): Outcome {
  return status === "accepted" && findings.length > 0 ? "warned" : status;
}

/** An earlier form that pairs with nothing is a remark on the whole. */
export function worstOf(outcomes: Outcome[], hasRemark: boolean): Outcome {
  const worst = WORST_FIRST.find((outcome) => outcomes.includes(outcome)) ?? "none";
  return worst === "accepted" && hasRemark ? "warned" : worst;
}

export function isPaired({ change }: Verdict): boolean {
  return change !== undefined && change !== "created";
}

export function signOf(outcome: Outcome): HTMLElement {
  return element("span", { className: "sign", ariaHidden: "true" }, OUTCOMES[outcome].sign);
}

export function nameOf({ kind, namespace, name }: { kind: string; namespace: string; name: string }): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`.trim();
}

export function titleOf({ identity, line }: Verdict): string {
  return (identity && nameOf(identity)) || `Document at line ${line}`;
}
