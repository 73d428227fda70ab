import { defineConfig } from "vite";

import { codesPage } from "./tools/codes-page.js";
import { dist } from "./tools/dist.js";

export default defineConfig({
  base: "./",
  plugins: [codesPage],
  resolve: { alias: { kubeverdict: `${dist}/npm`, dist } },
  build: {
    outDir: `${dist}/playground`,
    emptyOutDir: true,
    target: "es2022",
    reportCompressedSize: false,
    rolldownOptions: { input: ["index.html", "codes.html"] },
  },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
