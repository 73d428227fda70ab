// The playground's first load, and the time from a keystroke to its verdict in real Chromium.

import { execSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";
import { preview } from "vite";

const entries = readdirSync("../dist/playground", { recursive: true, withFileTypes: true });
const files = entries.filter((entry) => entry.isFile()).map((entry) => readFileSync(join(entry.parentPath, entry.name)));
const megabytes = (compress) => (files.reduce((sum, file) => sum + compress(file).length, 0) / 1e6).toFixed(2);
console.log(`playground, first load: ${megabytes(gzipSync)} MB with gzip, ${megabytes(brotliCompressSync)} MB with brotli`);

const deployment = readFileSync("src/examples/gated-field.yaml", "utf8").replace(/^#.*\n/gm, "");
const manifest = Array(23).fill(deployment).join("---\n") + "# ";
const server = await preview({ logLevel: "silent", preview: { port: 0 } });
const browser = await chromium.launch({ executablePath: execSync("../scripts/chromium", { encoding: "utf8" }).trim() });
const page = await browser.newPage();
await page.addInitScript(() => {
  // From the page's question to the worker until the answer is in the DOM.
  globalThis.times = [];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (question) {
    const start = performance.now();
    const done = ({ data }) => {
      if (data.type !== "judgement") return;
      globalThis.times.push(performance.now() - start);
      this.removeEventListener("message", done);
    };
    this.addEventListener("message", done);
    post.call(this, question);
  };
});
await page.goto(server.resolvedUrls.local[0]);
await page.getByRole("button", { name: /^1\.36/ }).click();
await page.getByRole("textbox", { name: "Manifest", exact: true }).fill(manifest);
await page.keyboard.type("x".repeat(70), { delay: 120 });
const times = (await page.evaluate(() => globalThis.times)).slice(-50).sort((one, other) => one - other);
const lines = manifest.split("\n").length;
console.log(`playground, ${lines} lines re-judged: median ${times[25].toFixed(1)} ms, 90th percentile ${times[45].toFixed(1)} ms`);
await browser.close();
await server.close();
