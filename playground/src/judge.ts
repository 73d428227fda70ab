// The page's side of the worker. Only the newest state is judged: first on its release, then on all.

import { type Remote, wrap } from "comlink";
import type { Verdict } from "kubeverdict";

import type { Outcome } from "./outcome";
import type { State } from "./state";
import type { Judgement, KnownRelease, Rules } from "./worker";

/** The rest waits for a pause in typing, so that a keystroke seldom finds the worker busy. */
const PAUSE_MS = 200;

export interface Listener {
  judged(state: State, judgement: Judgement): void;
  judgedOn(release: string, outcomes: Outcome[]): void;
  wantsStored(): boolean;
  stored(verdicts: Verdict[]): void;
  finished(): void;
  failed(error: Error): void;
}

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
export const rules: Remote<Rules> = wrap(worker);
export const loading = new Promise<KnownRelease[]>((resolve, reject) => {
  worker.addEventListener("error", reject);
  rules.load().then(resolve, reject);
});

export class Judge {
  private latest?: State;
  private isBusy = false;

  constructor(
    private readonly releases: KnownRelease[],
    private readonly listener: Listener,
  ) {}

  ask(state: State): void {
    this.latest = state;
    if (!this.isBusy) this.answer(state).catch((error: Error) => this.listener.failed(error));
  }

  private async answer(state: State): Promise<void> {
    this.isBusy = true;
    const judgement = await rules.judge(state).finally(() => (this.isBusy = false));
    // The places in an outdated answer may no longer be in the text.
    if (this.latest && this.latest !== state) return this.answer(this.latest);
    this.listener.judged(state, judgement);
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    if (this.listener.wantsStored() && this.latest === state) {
      const verdicts = judgement.problem ? [] : await rules.stored(state);
      if (this.latest === state) this.listener.stored(verdicts);
    }
    for (const { version } of this.releases.toReversed()) {
      if (this.latest !== state) return;
      const outcomes = judgement.problem ? [] : await rules.outcomes({ ...state, release: version });
      if (this.latest === state) this.listener.judgedOn(version, outcomes);
    }
    if (this.latest === state) this.listener.finished();
  }
}
