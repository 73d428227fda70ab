// What the browser tests share.

import { type Page, test as base, expect } from "@playwright/test";

export const SERVICE = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}";

export const verdict = (page: Page) => page.locator("#verdict[aria-busy=false]");
export const notice = (page: Page) => page.locator("#notice p");
export const editor = (page: Page) => page.getByRole("textbox", { name: "Manifest", exact: true });
export const oldEditor = (page: Page) => page.getByRole("textbox", { name: "Manifest applied before" });
export const release = (page: Page) => page.getByRole("combobox", { name: "Release" });
export const example = (page: Page, label: string) => page.getByLabel("Examples").selectOption({ label });
export const openSettings = (page: Page) => page.locator("#settings summary").click();
export const openStored = (page: Page) => page.getByText("What the server would store", { exact: true }).click();

export async function paste(page: Page, text: string, into = editor(page)) {
  await into.press("ControlOrMeta+a");
  await into.evaluate((node, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    node.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export async function copied(page: Page, button: string) {
  await page.getByRole("button", { name: button, exact: true }).click();
  await expect(notice(page)).toContainText("copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Starts on the loaded page, and fails on any error in it. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto("/");
    await expect(verdict(page)).toContainText("Refused on 1.36");
    await use(page);
    expect(errors).toEqual([]);
  },
});
