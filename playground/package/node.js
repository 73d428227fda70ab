import { readFileSync } from "node:fs";

import { initSync } from "./core.js";

initSync({ module: readFileSync(new URL("./core_bg.wasm", import.meta.url)) });

export { gates, releases, validate, validateManifest, validateSettings } from "./core.js";
