// Playwright drives only its own build of Firefox, so this uses WebDriver BiDi.

import { execSync } from "node:child_process";

import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";

const OFFLINE = {
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.trr.mode": 5,
};

test("Firefox judges what is typed, keeps it, and shows it exactly", async ({ baseURL }) => {
  const executablePath = execSync("../scripts/firefox", { encoding: "utf8" }).trim();
  test.skip(!executablePath, "Firefox is not installed");
  test.slow();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox: OFFLINE, timeout: 120_000 });
  try {
    const page = await browser.newPage();
    const text = (selector: string) => expect.poll(() => page.$eval(selector, (node) => node.textContent));
    await page.goto(String(baseURL));
    await text("#verdict").toContain("Refused on 1.36");
    await page.focus("#manifest .cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type("{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}],");
    await page.keyboard.type(" terminationGracePeriodSeconds: 9007199254740993}}");
    await text("#verdict").toContain("Accepted on 1.36");
    await page.reload();
    await text("#matrix").toContain(`Pod a${"✓".repeat(20)}`);
    await page.click("label:has(#show-stored)");
    await text("#stored").toContain("terminationGracePeriodSeconds: 9007199254740993");
  } finally {
    await browser.close();
  }
});
