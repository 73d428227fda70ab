// The policy and the command that give the same verdict as the page.

import type { Json, Settings } from "kubeverdict";

import policy from "../../policy.yaml?raw";
import { lines } from "./yaml";

/** The project's own policy.yaml, with other settings, so that it refuses what the page refuses. */
export function asPolicy(settings: Settings): string {
  const block = lines(undefined, { enforcement: "deny", ...settings } as Json).map(({ text }) => `    ${text}\n`);
  const withoutHeading = policy.slice(policy.indexOf("apiVersion:"));
  return withoutHeading.replace(/^ {2}settings:\n( {4}.*\n)*/m, () => `  settings:\n${block.join("")}`);
}

export function asCommand(settings: Settings, isUpdate: boolean): string {
  const gates = Object.entries(settings.featureGates ?? {}).map(([name, on]) => `${name}=${String(on)}`);
  const flags = {
    "kubernetes-version": settings.kubernetesVersion,
    "feature-gates": gates.join(),
    "service-cluster-ip-range": settings.serviceClusterIPRanges?.toString(),
    "service-node-port-range": settings.serviceNodePortRange,
    old: isUpdate ? "old.yaml" : "",
  };
  const given = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, shellWord(value)] : []));
  return ["kubeverdict", "check", ...given, "manifest.yaml"].join(" ");
}

/** A link can bring anyone's text, and the command goes into a shell. */
function shellWord(text: string): string {
  return /^[\w=,./:+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
