// What the page and its worker say to each other.

import type { Gate, Release, Settings, Status, Verdict } from "kubeverdict";

import type { State } from "./state";

export interface Question {
  state: State;
  wantsStored: boolean;
}

export interface Judgement {
  settings: Settings;
  gates: Gate[];
  verdicts: Verdict[];
  /** Why there are no verdicts. */
  problem?: string;
}

/** One word for a whole manifest. */
export type Outcome = Status | "warned" | "none";

/** A question gets its judgement first, and its outcomes once the worker has nothing newer to do. */
export type Answer =
  | { type: "ready"; releases: Release[] }
  | { type: "judgement"; judgement: Judgement }
  | { type: "outcomes"; outcomes: Record<string, Outcome> };

export function outcomeOf(verdicts: Verdict[]): Outcome {
  const worst = (["unreadable", "refused", "unchecked"] as const).find((status) =>
    verdicts.some((verdict) => verdict.status === status),
  );
  if (worst) return worst;
  if (verdicts.some((verdict) => verdict.findings.length > 0)) return "warned";
  return verdicts.length > 0 ? "accepted" : "none";
}
