export { gates, releases, validate, validateManifest, validateSettings } from "./core.js";
