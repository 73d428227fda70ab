// Judges off the main thread, so that typing never waits.

import { gates, releases, validateManifest } from "kubeverdict";

import { type Answer, type Judgement, type Outcome, type Question, outcomeOf } from "./messages";
import { type State, settingsOf } from "./state";

const known = new Map(releases().map(({ version }) => [version, gates({ kubernetesVersion: version })]));
let latest: Question | undefined;

function answer(message: Answer): void {
  postMessage(message);
}

function judge(state: State, release: string, stored: boolean): Judgement {
  const gates = known.get(release) ?? [];
  const settings = settingsOf(state, release, gates);
  try {
    const verdicts = validateManifest(state.manifest, { settings, old: state.old ?? undefined, stored });
    return { settings, gates, verdicts };
  } catch (error) {
    return { settings, gates, verdicts: [], problem: (error as Error).message };
  }
}

async function judgeEveryRelease(question: Question): Promise<void> {
  const outcomes: Record<string, Outcome> = {};
  for (const release of known.keys()) {
    await new Promise((resume) => setTimeout(resume));
    if (question !== latest) return;
    outcomes[release] = outcomeOf(judge(question.state, release, false).verdicts);
  }
  answer({ type: "outcomes", outcomes });
}

addEventListener("message", ({ data: question }: MessageEvent<Question>) => {
  latest = question;
  const { state, wantsStored } = question;
  answer({ type: "judgement", judgement: judge(state, state.release, wantsStored) });
  void judgeEveryRelease(question);
});

answer({ type: "ready", releases: releases() });
