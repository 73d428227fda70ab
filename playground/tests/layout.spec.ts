import AxeBuilder from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";

import { SERVICE, editor, example, openSettings, openStored, paste, test, verdict } from "./page";

const PHONE = { width: 390, height: 664 };

async function faults(page: Page) {
  await expect(page.locator("#matrix")).toHaveAttribute("aria-busy", "false");
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
}

test("axe finds nothing, in light and in dark", async ({ page }) => {
  await openSettings(page);
  await example(page, "A gate that drops a field");
  await page.getByRole("checkbox", { name: "UserNamespacesSupport" }).check();
  await page.getByLabel("Is an update").check();
  expect(await faults(page)).toEqual([]);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize(PHONE);
  await example(page, "What plugins add");
  await openStored(page);
  expect(await faults(page)).toEqual([]);
});

test("the editor is a few tab stops away, and does not trap the focus", async ({ page }) => {
  for (let stop = 0; stop < 5; stop++) await page.keyboard.press("Tab");
  await expect(editor(page)).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.locator("#release")).toBeFocused();
});

test("the settings stay where they are while the findings change", async ({ page }) => {
  await openSettings(page);
  const places = () => Promise.all(["#release", "#gates", "#manifest-title"].map((part) => page.locator(part).boundingBox()));
  const before = await places();
  await paste(page, Array(12).fill(SERVICE.replace("80", "0")).join("\n---\n"));
  await expect(verdict(page)).toContainText("12 refused");
  expect(await places()).toEqual(before);
});

test("a phone shows the manifest and its verdict at once, and no other host is asked", async ({ page, context, baseURL }) => {
  const origins = new Set();
  context.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.setViewportSize(PHONE);
  await page.reload();
  await expect(verdict(page)).toBeInViewport({ ratio: 1 });
  await expect(page.locator("#manifest .cm-line").nth(10)).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  expect([...origins]).toEqual([baseURL]);
});
