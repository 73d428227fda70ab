import { expect } from "@playwright/test";

import { SERVICE, copied, editor, example, notice, openSettings, paste, release, test, verdict } from "./page";

const FIRST_FORMAT =
  "/#v1=eJy1jsEOgjAMhl-l6Rlxw8TIzj6AUePFeChQzCIMsg08kL27G_oK9tA039_-fxfsyeiWnUcFuNCob2ydHoyCWWbw0qZRcGE765oz6NlTQ54ULIZ6VvDmKmTgRq4jGgfrnYL7Oig4iPAIATPAoWv-6G65Y3KcEmS-Ewk9ybOLYMGf-dVS2-r6qJ23upp8fCHK3k4cA9B9l85knusZSpGX-1zkYiuL5GeGhk8pP4mFiLWJvSwxfADC-mfu";
const SECOND_FORMAT =
  "/#v2=eJw9jc0KwjAQhF9lybmKogfJU4iCF_GwTUcN5o8krUjJu5tU8Lb7zfDNLCw7fUfKQpKYOegLYtLeSZq2Hb20GySdESet0JFF5oEzS5odW0h6oy8dpQBVUfAxJ0nX5ZB02JRbKaIj4c1Q7W40pj4RBpzQ5rbr3b7lD85IFczVJdJv7MTusUDRGs4PODb9H9T5FFgtntfYYxXG3mjVMg7BfBp_wthlQHkbDHIr5ziifAH34k8L";

test("a link brings back the manifests and the settings", async ({ page, context }) => {
  await example(page, "Immutable selector");
  await release(page).selectOption("1.32");
  await openSettings(page);
  await page.getByRole("checkbox", { name: "UserNamespacesSupport" }).check();
  await page.getByLabel("Node ports").fill("20000-20099");
  await page.getByLabel("This is everything").check();
  const opened = await context.newPage();
  await opened.goto(await copied(page, "Share"));
  await editor(opened).press("ControlOrMeta+z");
  await expect(opened.locator(".finding.error")).toContainText("spec.selector");
  await openSettings(opened);
  expect(await copied(opened, "Copy as command")).toBe(
    "kubeverdict check --kubernetes-version 1.32 --feature-gates UserNamespacesSupport=true " +
      "--service-node-port-range 20000-20099 --old old.yaml --complete manifest.yaml",
  );
});

test("a stored link of each format opens whole", async ({ page }) => {
  await page.goto(FIRST_FORMAT);
  await expect(verdict(page)).toContainText("Accepted on 1.30");
  await expect(page.locator("#findings h3")).toHaveText("✓Service webunchanged, accepted");
  await openSettings(page);
  await expect(page.getByRole("checkbox", { name: "ServiceTrafficDistribution" })).toBeChecked();
  await expect(page.getByLabel("Service ranges")).toHaveValue("10.96.0.0/12");
  await expect(page.getByLabel("Node ports")).toHaveValue("20000-20099");

  await page.goto(SECOND_FORMAT);
  await expect(editor(page)).toHaveText(SERVICE);
  expect(await copied(page, "Copy as command")).toBe(
    "kubeverdict check --kubernetes-version 1.34 --namespace kube-public --apply helm4 --complete manifest.yaml",
  );
});

test("a broken link gives a message, and leaves the draft", async ({ page, context }) => {
  await paste(page, SERVICE);
  for (const [fragment, message] of [
    ["v1=eJw", "damaged"],
    ["v9=abc", "newer playground"],
    ["%%%", "damaged"],
  ]) {
    await page.goto(`/#${fragment}`);
    await expect(notice(page)).toContainText(message);
    await expect(editor(page)).toHaveText(SERVICE);
  }
  const opened = await context.newPage();
  await opened.goto("/#v1=eJw");
  await expect(verdict(opened)).toContainText("Refused");
  await expect(notice(opened)).toContainText("damaged");
});

test("sharing a Secret asks first, and a SecretStore does not", async ({ page }) => {
  await paste(page, "{apiVersion: v1, kind: !!str Secret, metadata: {name: a}, data: {key: YQ==}}");
  await page.evaluate(() => navigator.clipboard.writeText("untouched"));
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("untouched");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  expect(await copied(page, "Share anyway")).toContain("#v2=");
  await paste(page, "{apiVersion: external-secrets.io/v1, kind: SecretStore, metadata: {name: a}}");
  expect(await copied(page, "Share")).toContain("#v2=");
});
