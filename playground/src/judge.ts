// The page's side of the worker. While it is busy, only the newest question waits.

import type { Release } from "kubeverdict";

import type { Answer, Judgement, Outcome, Question } from "./messages";

export interface Listener {
  ready(releases: Release[]): void;
  judged(judgement: Judgement): void;
  judgedEveryRelease(outcomes: Record<string, Outcome>): void;
  failed(): void;
}

export function startJudge(listener: Listener): (question: Question) => void {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  let isBusy = false;
  let waiting: Question | undefined;

  function ask(question: Question): void {
    if (isBusy) waiting = question;
    else worker.postMessage(question);
    isBusy = true;
  }

  worker.addEventListener("error", () => listener.failed());
  worker.addEventListener("message", ({ data: answer }: MessageEvent<Answer>) => {
    if (answer.type === "ready") listener.ready(answer.releases);
    if (answer.type === "outcomes" && !isBusy) listener.judgedEveryRelease(answer.outcomes);
    if (answer.type !== "judgement") return;
    const newer = waiting;
    [isBusy, waiting] = [false, undefined];
    // The places in an outdated answer may no longer be in the text.
    if (newer) ask(newer);
    else listener.judged(answer.judgement);
  });
  return ask;
}
