// For browsers, and for bundlers that copy the file behind `new URL`, such as Vite.

import { init } from "./manual.js";

await init(new URL("./core_bg.wasm", import.meta.url));

export * from "./functions.js";
