import accessModes from "./examples/access-modes.yaml?raw";
import customResource from "./examples/custom-resource.yaml?raw";
import dualStack from "./examples/dual-stack.yaml?raw";
import gatedField from "./examples/gated-field.yaml?raw";
import nodePort from "./examples/node-port.yaml?raw";
import selector from "./examples/selector.yaml?raw";
import wildcardIngress from "./examples/wildcard-ingress.yaml?raw";
import type { State } from "./state";

/** The page opens on the first. */
export const EXAMPLES: Record<string, Partial<State>> = {
  "A gate that drops a field": { manifest: gatedField, release: "1.29" },
  "Dual-stack Service": { manifest: dualStack, serviceRanges: "10.96.0.0/12" },
  "Node port out of range": { manifest: nodePort },
  "ReadWriteOncePod with another mode": { manifest: accessModes },
  "Wildcard Ingress": { manifest: wildcardIngress },
  "Immutable selector": { manifest: selector, old: selector.replace(/^#.*\n/gm, "").replaceAll("v2", "v1") },
  "Custom resource": { manifest: customResource },
};
