// For bundlers that copy no files, such as esbuild. It needs no top-level await, so any format works.

import base64 from "./core_bg.js";
import { initSync } from "./manual.js";

const binary = atob(base64);
const bytes = new Uint8Array(binary.length);
for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
initSync(bytes);

export * from "./functions.js";
