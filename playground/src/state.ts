import type { Gate, Settings } from "kubeverdict";

/** All that the page shows follows from this. It is also what a link holds. */
export interface State {
  manifest: string;
  /** The earlier manifest, if this is an update. */
  old: string | null;
  release: string;
  /** Kept across releases, although a release takes only the gates that it has. */
  gates: Record<string, boolean>;
  serviceRanges: string;
  nodePorts: string;
}

export const BLANK: State = {
  manifest: "",
  old: null,
  release: "",
  gates: {},
  serviceRanges: "",
  nodePorts: "",
};

/** The settings of `release`, whose gates are `known`, without what is a default there. */
export function settingsOf(state: State, release: string, known: Gate[]): Settings {
  const flipped = known.filter((gate) => !gate.locked && state.gates[gate.name] === !gate.default);
  const ranges = state.serviceRanges.split(/[\s,]+/).filter(Boolean);
  const settings: Settings = { kubernetesVersion: release };
  if (flipped.length > 0) {
    settings.featureGates = Object.fromEntries(flipped.map((gate) => [gate.name, !gate.default]));
  }
  if (ranges.length > 0) settings.serviceClusterIPRanges = ranges;
  if (state.nodePorts.trim()) settings.serviceNodePortRange = state.nodePorts.trim();
  return settings;
}
