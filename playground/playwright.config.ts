import { defineConfig } from "@playwright/test";

import { chromiumOptions } from "./tools/chromium.js";

const url = "http://127.0.0.1:4188";

export default defineConfig({
  testDir: "tests",
  snapshotPathTemplate: "{testDir}/{arg}{ext}",
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL: url,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: chromiumOptions,
  },
  webServer: { command: "vite preview --port 4188 --strictPort", url },
});
