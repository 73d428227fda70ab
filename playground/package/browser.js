import init from "./core.js";

await init();

export { gates, releases, validate, validateManifest, validateSettings } from "./core.js";
