import { readFileSync } from "node:fs";

import { initSync } from "./manual.js";

initSync(readFileSync(new URL("./core_bg.wasm", import.meta.url)));

export * from "./functions.js";
