import { type Page, expect, test } from "@playwright/test";

const SERVICE = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}";

const verdict = (page: Page) => page.locator("#verdict");
const editor = (page: Page) => page.getByRole("textbox", { name: "Manifest", exact: true });
const example = (page: Page, title: string) => page.getByLabel("Example").selectOption(title);

async function copied(page: Page, button: string) {
  await page.getByRole("button", { name: button, exact: true }).click();
  await expect(page.locator("#notice")).toContainText("copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test.beforeEach(async ({ page }) => {
  await page.goto("/");
  await expect(verdict(page)).toContainText("Refused on 1.29");
});

test("typing is judged and underlined, and a finding leads to its place", async ({ page }) => {
  await editor(page).fill(`# 🚀\n${SERVICE.replace("name: web", "annotations: {a: 🚀}, name: web")}`);
  await expect(verdict(page)).toContainText("Accepted on 1.29");
  await page.keyboard.press("End");
  for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("000");
  await expect(verdict(page)).toContainText("Refused");
  await expect(page.locator(".cm-lintRange.error")).toHaveText("80000");
  await page.getByRole("button", { name: /must be from 1 to 65535/ }).click();
  await page.keyboard.type("8080");
  await expect(verdict(page)).toContainText("Accepted on 1.29");
});

test("a gate decides whether its field is dropped", async ({ page }) => {
  await expect(page.locator(".cm-lintRange.dropped").first()).toHaveText("hostUsers");
  await expect(page.locator(".finding.error")).toContainText("PodLifecycleSleepAction");
  await page.getByLabel("Feature gates").fill("sleep");
  await expect(page.locator("#gates li:visible")).toHaveText(["PodLifecycleSleepActionAlpha, default off"]);
  await page.getByRole("checkbox", { name: "PodLifecycleSleepAction" }).check();
  await expect(verdict(page)).toContainText("Accepted with remarks on 1.29");

  await page.getByText("What the server would store").click();
  await expect(page.locator("#stored del")).toHaveText(["hostUsers: false"]);
  await expect(page.locator("#stored ins", { hasText: "replicas: 1" })).toBeVisible();
  expect(await copied(page, "Copy as command")).toBe(
    "kubeverdict check --kubernetes-version 1.29 --feature-gates PodLifecycleSleepAction=true manifest.yaml",
  );
});

test("the copied policy has the page's settings", async ({ page }) => {
  await example(page, "Dual-stack Service");
  await expect(verdict(page)).toContainText("Refused on 1.36");
  expect(await copied(page, "Copy as policy.yaml")).toContain(
    '  settings:\n    enforcement: deny\n    kubernetesVersion: "1.36"\n    serviceClusterIPRanges:\n    - "10.96.0.0/12"\n  mutating:',
  );
});

test("ranges change the verdict, and a bad one is explained", async ({ page }) => {
  await example(page, "Dual-stack Service");
  await page.getByLabel("Service ranges").fill("10.96.0.0/12, fd00:10:96::/112");
  await expect(verdict(page)).toContainText("Accepted on 1.36");
  await page.getByLabel("Service ranges").fill("$(reboot)");
  await expect(verdict(page)).toContainText("is not a CIDR");
  expect(await copied(page, "Copy as command")).toContain("--service-cluster-ip-range '$(reboot)'");
});

test("an old object makes it an update", async ({ page }) => {
  await example(page, "Immutable selector");
  await expect(page.locator(".finding.error")).toContainText("spec.selector");
  await page.getByLabel("Is an update").uncheck();
  await expect(verdict(page)).toContainText("Accepted");
});

test("the strip shows every release and selects one", async ({ page }) => {
  const strip = page.getByRole("navigation");
  await expect(strip.getByRole("button", { name: "1.29: Refused" })).toHaveAttribute("aria-pressed", "true");
  await expect(strip.getByRole("button", { name: "1.31: Accepted with remarks" })).toBeVisible();
  await strip.getByRole("button", { name: "1.34: Accepted", exact: true }).press("Enter");
  await expect(verdict(page)).toContainText("Accepted on 1.34");
  await expect(page.locator("#release")).toHaveValue("1.34");
});

test("each example shows its fault", async ({ page }) => {
  for (const [title, field] of [
    ["Node port out of range", "spec.ports[0].nodePort"],
    ["ReadWriteOncePod with another mode", "spec.accessModes"],
    ["Wildcard Ingress", "spec.rules[0].http.paths[0].path"],
    ["Custom resource", "spec"],
  ]) {
    await example(page, title);
    await expect(page.locator(".finding.error code")).toHaveText([field]);
  }
});

test("a link brings back the manifests and the settings", async ({ page, context }) => {
  await example(page, "Immutable selector");
  await page.locator("#release").selectOption("1.32");
  await page.getByRole("checkbox", { name: "UserNamespacesSupport" }).check();
  await page.getByLabel("Node ports").fill("20000-20099");
  const opened = await context.newPage();
  await opened.goto(await copied(page, "Share"));
  await expect(opened.locator(".finding.error")).toContainText("spec.selector");
  expect(await copied(opened, "Copy as command")).toBe(
    "kubeverdict check --kubernetes-version 1.32 --feature-gates UserNamespacesSupport=true " +
      "--service-node-port-range 20000-20099 --old old.yaml manifest.yaml",
  );
});

test("a stored link of the first format opens whole", async ({ page }) => {
  await page.goto(
    "/#v1=eJy1jsEOgjAMhl-l6Rlxw8TIzj6AUePFeChQzCIMsg08kL27G_oK9tA039_-fxfsyeiWnUcFuNCob2ydHoyCWWbw0qZRcGE765oz6NlTQ54ULIZ6VvDmKmTgRq4jGgfrnYL7Oig4iPAIATPAoWv-6G65Y3KcEmS-Ewk9ybOLYMGf-dVS2-r6qJ23upp8fCHK3k4cA9B9l85knusZSpGX-1zkYiuL5GeGhk8pP4mFiLWJvSwxfADC-mfu",
  );
  await expect(verdict(page)).toContainText("Accepted on 1.30");
  await expect(page.locator("#findings h3")).toHaveText("Service webupdate accepted");
  await expect(page.getByRole("checkbox", { name: "ServiceTrafficDistribution" })).toBeChecked();
  await expect(page.getByLabel("Service ranges")).toHaveValue("10.96.0.0/12");
  await expect(page.getByLabel("Node ports")).toHaveValue("20000-20099");
});

test("a broken link gives a message and an example", async ({ page }) => {
  for (const [fragment, message] of [
    ["v1=eJw", "damaged"],
    ["v2=abc", "newer playground"],
    ["%%%", "damaged"],
  ]) {
    await page.goto(`/#${fragment}`);
    await expect(page.locator("#notice")).toContainText(message);
    await expect(editor(page)).toContainText("kind: Deployment");
  }
});

test("sharing a Secret asks first", async ({ page }) => {
  await editor(page).fill("{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: YQ==}}");
  await page.evaluate(() => navigator.clipboard.writeText("untouched"));
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("untouched");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  expect(await copied(page, "Share anyway")).toContain("#v1=");
});

test("markup in a value stays text", async ({ page }) => {
  const markup = "<img src=x id=injected>";
  await page.getByText("What the server would store").click();
  await editor(page).fill(
    `${SERVICE.replace("web", `'${markup}'`)}\n---\n${SERVICE.replace("name: web", `name: b, annotations: {a: '${markup}'}`)}`,
  );
  await expect(page.locator(".finding.error")).toContainText(markup);
  await expect(page.locator("#stored")).toContainText(markup);
  await page.locator(".cm-lintRange.error").first().hover();
  await expect(page.locator(".cm-tooltip-lint")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("it fits a phone, and asks no other host for anything", async ({ page, context, baseURL }) => {
  const origins = new Set();
  context.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.setViewportSize({ width: 360, height: 740 });
  await page.reload();
  await expect(verdict(page)).toContainText("Refused");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect([...origins]).toEqual([baseURL]);
});
