// For a caller that supplies the module.

import load, { initSync as loadSync } from "./core.js";

export async function init(wasm) {
  await load({ module_or_path: wasm });
}

export function initSync(wasm) {
  loadSync({ module: wasm });
}

export * from "./functions.js";
