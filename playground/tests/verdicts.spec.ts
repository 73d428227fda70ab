import { expect } from "@playwright/test";

import { SERVICE, editor, example, oldEditor, openSettings, openStored, paste, release, test, verdict } from "./page";

test("typing is judged and underlined, and a finding leads to its place", async ({ page }) => {
  await paste(page, `# 🚀\n${SERVICE.replace("name: web", "annotations: {a: 🚀}, name: web")}`);
  await expect(verdict(page)).toContainText("Accepted on 1.36");
  for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("000");
  await expect(verdict(page)).toContainText("Refused");
  await expect(page.locator(".cm-lintRange.error")).toHaveText("80000");
  await expect(page.locator("#findings")).toContainText("stops at the first stage that fails");
  await page.getByRole("button", { name: /must be from 1 to 65535/ }).click();
  await page.keyboard.type("8080");
  await expect(verdict(page)).toContainText("Accepted on 1.36");
});

test("each object has its verdict on each release, its namespace and its template", async ({ page }) => {
  const budget = "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: db, namespace: shop}}";
  await paste(page, `${SERVICE}\n---\n# Source: shop/templates/budget.yaml\n${budget}\n---\n{apiVersion: a.example/v1, kind: B, metadata: {name: c}}`);
  await expect(verdict(page)).toContainText("3 objects: 1 refused, 1 not fully checked, 1 accepted · 1 error");
  await expect(page.locator("#findings section").first()).toContainText(/PodDisruptionBudget shop\/db.*from shop\/templates\/budget.yaml/);
  const rows = page.locator("#matrix[aria-busy=false] tbody tr");
  await expect(rows).toHaveText([
    `Service web${"✓".repeat(20)}`,
    `PodDisruptionBudget shop/db✓✓✓!!!!${"✕".repeat(13)}`,
    `B c${"?".repeat(20)}`,
  ]);
  await expect(page.getByLabel("Legend")).toContainText("being judged");

  await page.getByRole("radio", { name: "1.36: Refused" }).press("ArrowLeft");
  await expect(release(page)).toHaveValue("1.35");
  await rows.nth(1).getByRole("cell").first().click();
  await expect(verdict(page)).toContainText("Not fully checked on 1.18");
});

test("the table is pending until every release has answered", async ({ page }) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await paste(page, SERVICE);
  await expect(page.locator("#matrix[aria-busy=true] tbody tr")).toHaveText([`Service web${"…".repeat(18)}✓…`]);
  await page.clock.resume();
  await expect(page.locator("#matrix[aria-busy=false] tbody tr")).toHaveText([`Service web${"✓".repeat(20)}`]);
});

test("an earlier form makes it an update, but only one that pairs", async ({ page }) => {
  await example(page, "Immutable selector");
  await expect(page.locator(".finding.error")).toContainText("spec.selector");
  await paste(page, SERVICE, oldEditor(page));
  await expect(verdict(page)).toContainText("Accepted with remarks on 1.36, not as an update");
  await expect(page.locator(".unpaired")).toContainText("Service default/web, line 1");
  await expect(page.getByRole("radio", { name: "1.30: Accepted with remarks" })).toBeAttached();
  await page.getByLabel("Is an update").uncheck();
  await expect(verdict(page)).toContainText("Accepted on 1.36");
});

test("an export pairs with a manifest that names no namespace", async ({ page }) => {
  await paste(page, SERVICE);
  await page.getByLabel("Is an update").check();
  await paste(page, SERVICE.replace("name: web", "name: web, namespace: shop, uid: a, resourceVersion: '1'"), oldEditor(page));
  await expect(verdict(page)).toContainText("Accepted on 1.36");
  await expect(page.locator("#findings h3")).toContainText(["changed, accepted"]);
});

test("an object that its tool leaves out is not called accepted", async ({ page }) => {
  await openSettings(page);
  await page.getByLabel("Applied with").selectOption("Argo CD");
  await paste(page, SERVICE.replace("name: web", "name: web, annotations: {argocd.argoproj.io/hook: Skip}"));
  await expect(verdict(page)).toContainText("Left out by the tool");
});

test("each example shows its fault", async ({ page }) => {
  for (const [title, code] of [
    ["A quota", "quota/exceeded"],
    ["Pod Security", "pod-security/host-namespaces"],
    ["An admission policy", "policy/violated"],
    ["A broken reference", "reference/key-missing"],
    ["Node port out of range", "service/cannot-allocate"],
    ["ReadWriteOncePod with another mode", "field/conflict"],
    ["Wildcard Ingress", "ingress/invalid-rule"],
    ["Custom resource", "cel/rule-failed"],
  ]) {
    await example(page, title);
    await expect(page.locator(".finding a")).toHaveText([code]);
  }
});

test("what the manifest lacks is missed only if it is everything", async ({ page }) => {
  await paste(page, SERVICE.replace("name: web", "name: web, namespace: shop"));
  await expect(verdict(page)).toContainText("Accepted on");
  await page.getByLabel("This is everything").check();
  await expect(page.locator(".finding.error a")).toHaveText("namespace/missing");
});

test("a finding leads to its other object and to its explanation", async ({ page, context }) => {
  await example(page, "A quota");
  await page.getByRole("button", { name: "ResourceQuota shop/compute, line 2" }).click();
  await page.keyboard.type("# here\n");
  await expect(editor(page)).toContainText("# hereapiVersion: v1kind: ResourceQuota");
  const opening = context.waitForEvent("page");
  await page.getByRole("link", { name: "quota/exceeded" }).click();
  const heading = (await opening).locator(":target");
  await expect(heading).toHaveText("quota/exceeded");
  await expect(heading).toBeInViewport();
});

test("the stored view has the server's spelling", async ({ page }) => {
  await openStored(page);
  const pod = "{restartPolicy: Never, containers: [{name: a, image: a, resources: {limits: {cpu: 0.5}}}]}";
  await paste(
    page,
    "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {key: hush}}\n---\n" +
      `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {activeDeadlineSeconds: 9007199254740993, template: {spec: ${pod}}}}`,
  );
  await expect(page.locator("#stored del")).toHaveText(["stringData:", "key: hush", "cpu: 0.5"]);
  await expect(page.locator("#stored ins")).toContainText(['key: "aHVzaA=="', 'cpu: "500m"']);
  await expect(page.locator("#stored")).toContainText("activeDeadlineSeconds: 9007199254740993");
  await expect(page.locator("#stored")).not.toContainText("uid");
});

test("the stored view names each plugin, and follows an item that has moved", async ({ page }) => {
  await example(page, "What plugins add");
  await openStored(page);
  const added = page.locator("#stored ins");
  await expect(added.filter({ hasText: "256Mi" }).first()).toContainText("# LimitRanger");
  await expect(added.filter({ hasText: "serviceAccountName" })).toContainText("# ServiceAccount");
  await expect(added.filter({ hasText: "not-ready" })).toContainText("# DefaultTolerationSeconds");
  await expect(added.filter({ hasText: "dnsPolicy" })).toHaveText("dnsPolicy: ClusterFirst");

  const group = "apiVersion: admissionregistration.k8s.io/v1, metadata: {name: first}";
  const patch = `[JSONPatch{op: 'add', path: '/spec/containers/0', value: {'name': 'proxy', 'image': 'proxy'}}]`;
  await paste(
    page,
    `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: web, image: web}]}}
---
{${group}, kind: MutatingAdmissionPolicyBinding, spec: {policyName: first}}
---
{${group}, kind: MutatingAdmissionPolicy, spec: {reinvocationPolicy: Never, mutations: [{patchType: JSONPatch, jsonPatch: {expression: "${patch}"}}],
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}}}`,
  );
  await expect(added.filter({ hasText: "image: proxy" })).toContainText("# MutatingAdmissionPolicy");
  await expect(page.locator("#stored del")).toHaveCount(0);
});

test("markup in a value stays text", async ({ page }) => {
  const markup = "<img src=x id=injected>";
  await paste(page, `${SERVICE.replace("web", `'${markup}'`)}\n---\n${SERVICE.replace("name: web", `name: b, annotations: {a: '${markup}'}`)}`);
  await expect(page.locator(".finding.error")).toContainText(markup);
  await page.locator(".cm-lintRange.error").first().hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText(markup);
  await openStored(page);
  await expect(page.locator("#stored")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});
