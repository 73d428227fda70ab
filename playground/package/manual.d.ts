// Call `init` or `initSync` before any other function. The module is the file `kubeverdict/wasm`.

export * from "./index.js";

type Wasm = string | URL | Response | BufferSource | WebAssembly.Module;

/** A string or URL is fetched. */
export function init(wasm: Wasm | Promise<Wasm>): Promise<void>;

export function initSync(wasm: BufferSource | WebAssembly.Module): void;
