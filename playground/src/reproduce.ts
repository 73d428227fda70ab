// The policy and the command that give the same verdict as the page.

import type { ManifestOptions } from "kubeverdict";

import policy from "../../policy.yaml?raw";
import type { Json } from "./pairs";
import { lines } from "./yaml";

/** The project's own policy.yaml, with the page's settings in place of its `enforcement` and `targets`. */
export function asPolicy({ settings }: ManifestOptions): string {
  const block = lines(undefined, { enforcement: "deny", ...settings } as object as Json).map(({ text }) => `    ${text}\n`);
  return policy
    .slice(policy.indexOf("apiVersion:"))
    .replace(/^( {4}#.*\n)* {4}(enforcement|targets):.*\n( {6}.*\n)*/gm, "")
    .replace(/^ {2}settings:\n/m, (key) => key + block.join(""));
}

export function asCommand({ settings = {}, old, apply, namespace, complete }: ManifestOptions): string {
  const gates = Object.entries(settings.featureGates ?? {}).map(([name, on]) => `${name}=${String(on)}`);
  const flags = {
    "kubernetes-version": settings.kubernetesVersion,
    "feature-gates": gates.join(),
    "service-cluster-ip-range": settings.serviceClusterIPRanges?.toString(),
    "service-node-port-range": settings.serviceNodePortRange,
    namespace,
    apply,
    old: old === undefined ? "" : "old.yaml",
  };
  const given = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, shellWord(value)] : []));
  return ["kubeverdict", "check", ...given, ...(complete ? ["--complete"] : []), "manifest.yaml"].join(" ");
}

/** A link can bring anyone's text, and the command goes into a shell. */
function shellWord(text: string): string {
  return /^[\w=,./:+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
