// Writes the package's `Settings` type from the settings' schema.

import { readFileSync, writeFileSync } from "node:fs";

import { compile } from "json-schema-to-typescript";

/** A null only means that the key is left out, and would burden all code that reads a setting. */
function withoutNull(key, value) {
  if (!Array.isArray(value) || !["type", "anyOf"].includes(key)) return value;
  return value.filter((choice) => choice !== "null" && choice.type !== "null");
}

const schema = JSON.parse(readFileSync("../docs/settings.schema.json", "utf8"), withoutNull);
schema.title = "Settings";
schema.properties.customResourceDefinitions.items = { tsType: "object" };
const bannerComment = "// Generated from settings.schema.json.";
writeFileSync("package/settings.d.ts", await compile(schema, "Settings", { bannerComment }));
