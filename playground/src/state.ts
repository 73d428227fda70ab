import type { Apply, Gate, ManifestOptions, Settings } from "kubeverdict";

/** Where the manifest goes, and how. */
export interface Cluster {
  /** Empty for the default. */
  release: string;
  /** Kept across releases, although a release takes only the gates that it has. */
  gates: Record<string, boolean>;
  serviceRanges: string;
  nodePorts: string;
  namespace: string;
  apply: Apply | "";
  complete: boolean;
}

/** All that the page shows follows from this. It is also what a link holds. */
export interface State extends Cluster {
  manifest: string;
  /** The earlier manifest, if this is an update. */
  old: string | null;
}

export const BLANK: State = {
  manifest: "",
  old: null,
  release: "",
  gates: {},
  serviceRanges: "",
  nodePorts: "",
  namespace: "",
  apply: "",
  complete: false,
};

/** The settings that are typed, and so can be mistyped, with their labels. */
export const TYPED = { serviceRanges: "Service ranges", nodePorts: "Node ports", namespace: "Namespace" };
export type Typed = keyof typeof TYPED;

export const TOOLS: Record<Apply, string> = {
  client: "kubectl apply",
  server: "kubectl apply --server-side",
  helm3: "Helm 3",
  helm4: "Helm 4",
  flux: "Flux",
  argo: "Argo CD",
};

/** For a link or a draft, which anyone may have written. */
export function isState(value: unknown): value is State {
  const { manifest, old, release, gates, serviceRanges, nodePorts, namespace, apply, complete } = Object(value) as State;
  return (
    [manifest, old === null ? "" : old, release, serviceRanges, nodePorts, namespace].every((it) => typeof it === "string") &&
    ["", ...Object.keys(TOOLS)].includes(apply) &&
    gates instanceof Object &&
    [complete, ...Object.values(gates)].every((on) => typeof on === "boolean")
  );
}

export function isSame(one: State, other: State): boolean {
  return (Object.keys(BLANK) as (keyof State)[]).every((key) => JSON.stringify(one[key]) === JSON.stringify(other[key]));
}

/** For the state's release, whose gates are `known`, without what is a default there. */
export function optionsOf(state: State, known: Gate[]): ManifestOptions & { settings: Settings } {
  const flipped = known.filter((gate) => !gate.locked && state.gates[gate.name] === !gate.default);
  const ranges = state.serviceRanges.split(/[\s,]+/).filter(Boolean);
  const settings: Settings = { kubernetesVersion: state.release };
  if (flipped.length > 0) {
    settings.featureGates = Object.fromEntries(flipped.map((gate) => [gate.name, !gate.default]));
  }
  if (ranges.length > 0) settings.serviceClusterIPRanges = ranges;
  if (state.nodePorts.trim()) settings.serviceNodePortRange = state.nodePorts.trim();
  return {
    settings,
    old: state.old ?? undefined,
    apply: state.apply || undefined,
    namespace: state.namespace.trim() || undefined,
    complete: state.complete,
  };
}
