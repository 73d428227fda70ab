import { fileURLToPath } from "node:url";

import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  resolve: {
    alias: { kubeverdict: fileURLToPath(new URL("../dist/npm/browser.js", import.meta.url)) },
  },
  build: { outDir: "../dist/playground", emptyOutDir: true, target: "es2022" },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
