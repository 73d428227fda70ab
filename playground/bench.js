// The playground's first load, and the time from a keystroke to its verdict in real Chromium.

import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";
import { preview } from "vite";

import { chromiumOptions } from "./tools/chromium.js";
import { dist } from "./tools/dist.js";

const OBJECTS = 100;
const KEYSTROKES = 50;

const server = await preview({ logLevel: "silent", preview: { port: 0 } });
const browser = await chromium.launch(chromiumOptions);
const page = await browser.newPage();
const fetched = new Set(["/icon.svg"]);
page.context().on("request", (request) => fetched.add(new URL(request.url()).pathname.replace(/\/$/, "/index.html")));
await page.goto(server.resolvedUrls.local[0]);
await page.waitForSelector("#matrix[aria-busy=false]");
const files = [...fetched].map((path) => readFileSync(`${dist}/playground${path}`));
const megabytes = (compress) => (files.reduce((sum, file) => sum + compress(file).length, 0) / 1e6).toFixed(3);
console.log(`playground, first load: ${megabytes(gzipSync)} MB with gzip, ${megabytes(brotliCompressSync)} MB with brotli`);

// Deployments, Services and CronJobs, of which four are refused. The keystrokes rename the last object.
const documents = readFileSync("src/examples/shop.yaml", "utf8").replace(/^#.*\n/gm, "").split("---\n");
const objects = Array.from({ length: OBJECTS - 1 }, (_, index) =>
  documents[index % documents.length].replaceAll(/web|report/g, `app${index}`).replace("1Gi", index % 10 ? "256Mi" : "1Gi"),
);
const manifest = [...objects, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a"].join("---\n");
await page.locator("#files").setInputFiles({ name: "all.yaml", mimeType: "text/yaml", buffer: Buffer.from(manifest) });
await page.getByText(`${OBJECTS} objects:`).waitFor();
await page.getByRole("textbox", { name: "Manifest", exact: true }).press("ControlOrMeta+End");
await page.evaluate(() => {
  // From the key's event until the verdict, the findings and the table are laid out.
  let pressed;
  globalThis.times = [];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true });
  new MutationObserver(() => {
    document.body.getBoundingClientRect();
    globalThis.times.push(performance.now() - pressed);
  }).observe(document.getElementById("verdict"), { childList: true });
});
for (let count = 1; count <= 20 + KEYSTROKES; count++) {
  await page.keyboard.type("x");
  await page.waitForFunction((count) => globalThis.times.length >= count, count, { polling: 100 });
}
const times = (await page.evaluate(() => globalThis.times)).slice(-KEYSTROKES).sort((one, other) => one - other);
const [median, ninetieth] = [0.5, 0.9].map((share) => times[share * KEYSTROKES].toFixed(1));
console.log(`playground, ${OBJECTS} objects re-judged: median ${median} ms, 90th percentile ${ninetieth} ms; the target is 50 ms`);
await browser.close();
await server.close();
