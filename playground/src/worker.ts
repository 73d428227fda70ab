// Judges off the main thread, so that typing never waits.

import { expose } from "comlink";
import compressed from "dist/rules.wasm.xz?url";
import type { Gate, ManifestOptions, Release, Verdict } from "kubeverdict";
import init, { type Unpaired, gates, holdsSecret, releases, unpaired, validateManifest } from "kubeverdict/core.js";
import { XzReadableStream } from "xz-decompress";

import { type Outcome, outcomeOf } from "./outcome";
import { BLANK, type State, TYPED, type Typed, optionsOf } from "./state";

export interface KnownRelease extends Release {
  gates: Gate[];
}

/** Why nothing was judged. */
export interface Problem {
  field?: Typed;
  message: string;
}

export interface Judgement {
  verdicts: Verdict[];
  unpaired: Unpaired[];
  problem?: Problem;
}

let known: KnownRelease[] = [];

function options(state: State): ManifestOptions {
  return optionsOf(state, known.find(({ version }) => version === state.release)?.gates ?? []);
}

/** Each is tried alone, so that the message can name its field. */
function mistyped(state: State): Problem | undefined {
  for (const field of Object.keys(TYPED) as Typed[]) {
    try {
      if (state[field]) validateManifest("", options({ ...BLANK, release: state.release, [field]: state[field] }));
    } catch (error) {
      return { field, message: (error as Error).message.replace(/^[^"]*: /, `${TYPED[field]}: `) };
    }
  }
  return undefined;
}

const rules = {
  async load(): Promise<KnownRelease[]> {
    // A static host sends gzip at best, and xz is a third smaller.
    const { ok, body } = await fetch(compressed);
    if (!ok || !body) throw new Error("The rules are missing.");
    await init({ module_or_path: await new Response(new XzReadableStream(body)).arrayBuffer() });
    return (known = releases().map((release) => ({ ...release, gates: gates({ kubernetesVersion: release.version }) })));
  },

  judge(state: State): Judgement {
    const given = options(state);
    try {
      const verdicts = validateManifest(state.manifest, given);
      return { verdicts, unpaired: state.old === null ? [] : unpaired(state.old, state.manifest, given.namespace) };
    } catch (error) {
      return { verdicts: [], unpaired: [], problem: mistyped(state) ?? { message: (error as Error).message } };
    }
  },

  outcomes: (state: State): Outcome[] => validateManifest(state.manifest, options(state)).map(outcomeOf),

  /** The texts are exact, and quicker to hand over than the objects. */
  stored: (state: State): Verdict[] =>
    validateManifest(state.manifest, { ...options(state), stored: true }).map((it) => ({ ...it, sent: null, stored: null })),

  holdsSecret: ({ manifest, old }: State): boolean => holdsSecret(manifest) || holdsSecret(old ?? ""),

  mistyped,
};

export type Rules = typeof rules;
expose(rules);
