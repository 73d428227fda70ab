import { expect } from "@playwright/test";

import { SERVICE, copied, example, notice, openSettings, openStored, paste, release, test, verdict } from "./page";

test.beforeEach(({ page }) => openSettings(page));

test("a gate decides whether its field is dropped", async ({ page }) => {
  await example(page, "A gate that drops a field");
  await expect(page.locator(".cm-lintRange.dropped").first()).toHaveText("hostUsers");
  await page.getByLabel("Feature gates").fill("sleep");
  await expect(page.locator("#gates li:visible")).toHaveText(["PodLifecycleSleepActionAlpha, default off"]);
  await page.getByRole("checkbox", { name: "PodLifecycleSleepAction" }).check();
  await expect(verdict(page)).toContainText("Accepted with remarks on 1.29");
  await openStored(page);
  await expect(page.locator("#stored del")).toHaveText(["hostUsers: false"]);
  expect(await copied(page, "Copy as command")).toBe(
    "kubeverdict check --kubernetes-version 1.29 --feature-gates PodLifecycleSleepAction=true manifest.yaml",
  );
});

test("a flipped gate stays in sight, and one flipped back follows the release", async ({ page }) => {
  await example(page, "A gate that drops a field");
  const gate = page.getByRole("checkbox", { name: "PodLifecycleSleepAction" });
  await gate.check();
  await gate.uncheck();
  await release(page).selectOption("1.33");
  await expect(verdict(page)).toContainText("Accepted on 1.33");

  await page.getByRole("checkbox", { name: "UserNamespacesSupport" }).uncheck();
  await page.getByLabel("Feature gates").fill("sleep");
  await release(page).selectOption("1.20");
  await expect(page.getByLabel("Flipped gates")).toContainText("UserNamespacesSupport off (no effect on 1.20)");
  await page.getByRole("button", { name: "Reset UserNamespacesSupport" }).click();
  await expect(page.locator("#settings summary")).toContainText("default gates");
});

test("the copied policy has the page's settings", async ({ page }) => {
  await example(page, "Dual-stack Service");
  expect(await copied(page, "Copy as policy.yaml")).toMatchSnapshot("copied-policy.yaml");
});

test("the tool and the namespace reach the verdict and the command", async ({ page }) => {
  await paste(page, SERVICE.replace("{port: 80}", "{name: a, port: 80}, {name: b, port: 80}"));
  await page.getByLabel("Applied with").selectOption("Flux");
  await expect(page.locator(".finding a")).toContainText(["apply/refused"]);
  await page.getByLabel("Namespace", { exact: true }).fill("shop");
  await page.getByLabel("This is everything").check();
  await expect(page.locator("#findings")).toContainText('"shop"');
  expect(await copied(page, "Copy as command")).toBe(
    "kubeverdict check --kubernetes-version 1.36 --namespace shop --apply flux --complete manifest.yaml",
  );
});

test("a mistyped setting is explained and never copied, and the notice goes with it", async ({ page }) => {
  await example(page, "Dual-stack Service");
  const ranges = page.getByLabel("Service ranges");
  await ranges.fill("10.96.0.0");
  await expect(verdict(page)).toContainText(/Service ranges: "10.96.0.0" .* lacks the prefix length/);
  await expect(ranges).toHaveAttribute("aria-invalid", "true");
  await page.getByRole("button", { name: "Copy as command" }).click();
  await expect(notice(page)).toContainText("Nothing was copied. Service ranges:");
  await ranges.fill("10.96.0.0/12, fd00:10:96::/112");
  await expect(verdict(page)).toContainText("Accepted on 1.36");
  await expect(notice(page)).toBeEmpty();
  await page.getByLabel("Node ports").fill("32767-30000");
  await expect(verdict(page)).toContainText('Node ports: "32767-30000" ends before it starts');
});

test("a paste is judged on the user's settings, and not on an example's", async ({ page }) => {
  await example(page, "A gate that drops a field");
  await page.getByLabel("Node ports").fill("20000-20099");
  await paste(page, SERVICE);
  await expect(verdict(page)).toContainText("Accepted on 1.36");
  await expect(page.getByLabel("Node ports")).toHaveValue("20000-20099");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(verdict(page)).toContainText("Refused on 1.29");
  await release(page).selectOption("1.30");
  await paste(page, SERVICE);
  await expect(verdict(page)).toContainText("Accepted on 1.30");
});
