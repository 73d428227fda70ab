import { expect, test } from "@playwright/test";

import { dist } from "../tools/dist.js";

const secret = (kind: string) => `apiVersion: v1\nmetadata: {name: a, labels: {a: &alias Secret}}\n${kind}\ndata: {key: YQ==}\n`;
const CONFIG = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";

const HOLD_ONE = [
  ...["Secret", "!!str Secret", "&anchor Secret", "*alias", "# why\n  Secret", "Secret # why", '"\\x53ecret"', ">-\n  Secret", "Secert"].map(
    (kind) => secret(`kind: ${kind}`),
  ),
  secret("<<: {kind: *alias}"),
  secret(""),
  `${secret("kind: *alias")}${CONFIG}`,
  `${CONFIG}---\n${secret("kind: *alias")}broken: [`,
  `${CONFIG}...\n${secret("kind: &anchor Secret")}`,
  `\ufeff${secret("kind: *alias").replaceAll("\n", "\r\n")}`,
  `${CONFIG}# kind: Secret\n# data: {key: YQ==}`,
  `${CONFIG}data:\n  a.yaml: |\n    kind: Secret\n    data: {key: YQ==}`,
  "{apiVersion: v1, kind: SecretList, items: [{metadata: {name: a}, data: {key: YQ==}}]}",
  '{"apiVersion": "v1", "kind": "Namespace"} {"apiVersion": "v1", "kind": "\\u0053ecret"}',
  "{apiVersion: a.example/v1, kind: Bundle, spec: {objects: [{kind: Secret, data: {key: YQ==}}]}}",
];

const HOLD_NONE = [
  "",
  `# The secret of this kind is elsewhere.\n${CONFIG}data: {key: value}`,
  "{apiVersion: external-secrets.io/v1, kind: SecretStore, metadata: {name: a}}",
  "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, spec: {secretStoreRef: {kind: SecretStore}, data: []}}",
  "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, spec: {listeners: [{tls: {certificateRefs: [{kind: Secret, name: a}]}}]}}",
  "apiVersion: v1\nkind: Pod\nspec: {volumes: [{secret: {secretName: a}}]\n",
];

test("a Secret is found however it is written, and nothing else is taken for one", async () => {
  await import(`${dist}/npm/node.js`);
  const { holdsSecret } = await import(`${dist}/npm/core.js`);
  expect(HOLD_ONE.filter((text) => !holdsSecret(text))).toEqual([]);
  expect(HOLD_NONE.filter((text) => holdsSecret(text))).toEqual([]);
});
