// Completes the npm package around the module and its bindings, and compresses the module for the page.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";

import { dist } from "./dist.js";

const folder = `${dist}/npm`;
const [wasm, compressed] = [`${folder}/core_bg.wasm`, `${dist}/rules.wasm.xz`];
const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

cpSync("package", folder, { recursive: true });
cpSync("../LICENSE", `${folder}/LICENSE`);
writeFileSync(`${folder}/core_bg.js`, `export default "${readFileSync(wasm, "base64")}";\n`);
if (modified(compressed) < modified(wasm)) {
  writeFileSync(compressed, execFileSync("xz", ["--stdout", "--threads=1", "--check=crc32", wasm], { maxBuffer: Infinity }));
}
