import { fileURLToPath } from "node:url";

import { defineConfig } from "vite";

const dist = process.env.KUBEVERDICT_DIST ?? fileURLToPath(new URL("../dist", import.meta.url));

export default defineConfig({
  base: "./",
  resolve: {
    alias: { kubeverdict: `${dist}/npm/browser.js` },
  },
  build: { outDir: `${dist}/playground`, emptyOutDir: true, target: "es2022" },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
