import { expect } from "@playwright/test";

import { SERVICE, copied, editor, example, notice, oldEditor, paste, release, test, verdict } from "./page";

test("the draft outlives a reload and a way back, in this tab alone", async ({ page, context }) => {
  await release(page).selectOption("1.31");
  await paste(page, SERVICE);
  await page.reload();
  await expect(verdict(page)).toContainText("Accepted on 1.31");
  await editor(page).pressSequentially("# more\n");
  await page.goto("/codes.html");
  await page.goBack();
  await expect(editor(page)).toHaveText(`# more${SERVICE}`);
  const other = await context.newPage();
  await other.goto("/");
  await expect(editor(other)).toContainText("kind: Deployment");
});

test("an example can be undone, with all that it changed", async ({ page }) => {
  await release(page).selectOption("1.31");
  await paste(page, SERVICE);
  await example(page, "Immutable selector");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(verdict(page)).toContainText("Accepted on 1.31");
  await expect(oldEditor(page)).toBeHidden();
  await editor(page).press("ControlOrMeta+y");
  await expect(oldEditor(page)).toContainText("web:v1");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText(SERVICE);
});

test("a replaced draft is in the menu, even after a reload", async ({ page }) => {
  await paste(page, SERVICE);
  await example(page, "A quota");
  await example(page, "Pod Security");
  await page.reload();
  await expect(page.locator("#examples optgroup option")).toHaveCount(1);
  await example(page, "web, 1 line");
  await expect(editor(page)).toHaveText(SERVICE);
});

test("what is pasted while the rules load is kept, and the first text cannot be undone", async ({ page, context }) => {
  let finish = () => {};
  const held = new Promise<void>((resolve) => (finish = resolve));
  await context.route("**/*.xz", (route) => held.then(() => route.continue()));
  await page.reload();
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toContainText("kind: Deployment");
  await paste(page, SERVICE);
  await expect(page.locator("#verdict")).toHaveText("Loading the rules…");
  finish();
  await expect(verdict(page)).toContainText("Accepted on 1.36");
});

test("without its rules the page says so, and asks before it shares", async ({ page, context }) => {
  await context.route("**/*.xz", (route) => route.abort());
  await page.reload();
  await expect(verdict(page)).toContainText("could not be loaded");
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("a link gives way to the draft before it, and to what is typed after it", async ({ page }) => {
  await example(page, "Wildcard Ingress");
  const link = await copied(page, "Share");
  await paste(page, SERVICE);
  await page.goto(link);
  await expect(editor(page)).toContainText("kind: Ingress");
  await page.goBack();
  await expect(editor(page)).toHaveText(SERVICE);
  await page.goForward();
  await expect(editor(page)).toContainText("kind: Ingress");
  await editor(page).pressSequentially("# mine\n");
  await page.reload();
  await expect(editor(page)).toContainText("# mine");
});

test("files are opened however they were saved, and that can be undone", async ({ page }) => {
  const text = `\ufeffapiVersion: v1\r\nkind: Namespace\r\nmetadata:\r\n  name: `;
  await paste(page, SERVICE);
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open…" }).click();
  await (await choosing).setFiles([
    { name: "a.yaml", mimeType: "text/yaml", buffer: Buffer.from(`${text}a`) },
    { name: "b.yaml", mimeType: "text/yaml", buffer: Buffer.from(`${text}b\r\n`, "utf16le") },
  ]);
  await expect(verdict(page)).toContainText("2 objects: 2 accepted");
  await page.getByRole("button", { name: "Undo" }).click();
  await page.locator("#files").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from([0x89, 0, 1]) });
  await expect(notice(page)).toContainText("a.png is not text");
  await expect(editor(page)).toHaveText(SERVICE);
});

test("a dropped file replaces the text that it lands on", async ({ page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "web.yaml"));
    return transfer;
  }, SERVICE);
  await page.getByLabel("Is an update").check();
  await oldEditor(page).dispatchEvent("drop", { dataTransfer });
  await expect(oldEditor(page)).toHaveText(SERVICE);
  await editor(page).dispatchEvent("drop", { dataTransfer });
  await expect(page.locator("#findings h3")).toHaveText(["✓Service webunchanged, accepted"]);
});
