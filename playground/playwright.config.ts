import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const url = "http://127.0.0.1:4188";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: url,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: execSync("../scripts/chromium", { encoding: "utf8" }).trim(),
    },
  },
  webServer: { command: "vite preview --port 4188 --strictPort", url },
});
