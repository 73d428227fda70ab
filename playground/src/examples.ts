import type { Work } from "./draft";
import { BLANK, type State, isSame } from "./state";

const FILES = import.meta.glob<string>("./examples/*.yaml", { query: "?raw", import: "default", eager: true });

function text(name: string): string {
  return FILES[`./examples/${name}.yaml`] ?? "";
}

/** The page opens on the first, which therefore chooses no setting. */
const EXAMPLES: Record<string, Partial<State>> = {
  "A small app": { manifest: text("shop") },
  "A quota": { manifest: text("quota") },
  "Pod Security": { manifest: text("pod-security") },
  "An admission policy": { manifest: text("admission-policy") },
  "A broken reference": { manifest: text("reference") },
  "What plugins add": { manifest: text("plugins"), complete: true },
  "A gate that drops a field": { manifest: text("gated-field"), release: "1.29" },
  "Dual-stack Service": { manifest: text("dual-stack"), serviceRanges: "10.96.0.0/12" },
  "Node port out of range": { manifest: text("node-port") },
  "ReadWriteOncePod with another mode": { manifest: text("access-modes") },
  "Wildcard Ingress": { manifest: text("wildcard-ingress") },
  "Immutable selector": { manifest: text("selector"), old: text("selector").replace(/^#.*\n/gm, "").replaceAll("v2", "v1") },
  "Custom resource": { manifest: text("custom-resource") },
};

export const TITLES = Object.keys(EXAMPLES);

export function exampleWork(title = TITLES[0] ?? ""): Work {
  return { state: { ...BLANK, ...EXAMPLES[title] }, example: title, hiddenOld: "" };
}

export function isUntouchedExample({ state, example }: Work): boolean {
  return example !== "" && isSame(state, exampleWork(example).state);
}

/** Gives back what the example chose, and keeps what the user has changed since. */
export function withoutExample(work: Work): Work {
  const chosen = Object.entries(EXAMPLES[work.example] ?? {}) as [keyof State, unknown][];
  const defaults = chosen.filter(([key, value]) => work.state[key] === value).map(([key]) => [key, BLANK[key]]);
  return { ...work, state: { ...work.state, ...Object.fromEntries(defaults) }, example: "" };
}
