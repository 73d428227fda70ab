import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { type Page, expect, test } from "@playwright/test";
import esbuild from "esbuild";
import * as vite from "vite";

import { dist } from "../tools/dist.js";

const PACKAGE = `${dist}/npm`;
const STATUS = `validateManifest("{apiVersion: v1, kind: Namespace, metadata: {name: A}}")[0].status`;
const PLAIN = `import { validateManifest } from "kubeverdict"; console.log(${STATUS});`;
const MANUAL = `import { init, validateManifest } from "kubeverdict/manual";
import wasm from "kubeverdict/wasm";
init(wasm).then(() => console.log(${STATUS}));`;
const PROGRAM = `
import { gates, releases, validate, validateManifest, validateSettings } from "kubeverdict";
const object = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 70000 }] } };
let thrown;
try { validate({ request: {} }); } catch (error) { thrown = error.message; }
console.log(JSON.stringify({
  report: validate({ settings: { kubernetesVersion: "1.34" }, request: { operation: "CREATE", object } }),
  verdicts: validateManifest(JSON.stringify(object, null, 1)),
  settings: [validateSettings({}), validateSettings({ kubernetesVersoin: "1.34" })],
  release: releases().find((release) => release.default),
  gate: gates({ kubernetesVersion: "1.30" }).find((gate) => gate.name === "ServiceTrafficDistribution"),
  thrown,
}));`;

let folder: string;
let archive: string;
const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: folder, encoding: "utf8" });

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "kubeverdict-"));
  archive = run("npm", "pack", "--silent", PACKAGE).trim();
  run("npm", "install", "--offline", "--no-audit", "--prefix", ".", archive);
});

test.afterAll(() => rmSync(folder, { recursive: true }));

/** What the site in `outDir` logs first. */
async function logged(page: Page, outDir: string) {
  const server = await vite.preview({ configFile: false, root: folder, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  try {
    const logging = page.waitForEvent("console", (message) => message.type() === "log");
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    return (await logging).text();
  } finally {
    await server.close();
  }
}

async function bundle(contents: string, options: esbuild.BuildOptions) {
  const { warnings } = await esbuild.build({ stdin: { contents, resolveDir: folder }, absWorkingDir: folder, bundle: true, ...options });
  expect(warnings).toEqual([]);
}

test("Vite bundles the packed package, with the module as a file", async ({ page }) => {
  writeFileSync(join(folder, "index.html"), `<script type="module">${PLAIN}</script>`);
  await vite.build({ configFile: false, root: folder, logLevel: "error", build: { outDir: "vite" } });
  expect(readdirSync(join(folder, "vite/assets"))).toContainEqual(expect.stringMatching(/\.wasm$/));
  expect(await logged(page, "vite")).toBe("refused");
});

for (const [name, program, loader] of [["plain", PLAIN, {}], ["manual", MANUAL, { ".wasm": "file" }]] as const) {
  test(`esbuild bundles the ${name} import for a browser`, async ({ page }) => {
    await bundle(program, { outfile: `${name}/main.js`, loader });
    writeFileSync(join(folder, name, "index.html"), `<script src="main.js"></script>`);
    expect(await logged(page, name)).toBe("refused");
  });
}

test("esbuild bundles it for Node", async () => {
  await bundle(PLAIN, { outfile: "node/main.cjs", platform: "node" });
  expect(run("node", "node/main.cjs")).toBe("refused\n");
});

test("the types take every setting, and what the first release took", () => {
  const keys = Object.keys(JSON.parse(readFileSync("../docs/settings.schema.json", "utf8")).properties);
  writeFileSync(
    join(folder, "typed.mts"),
    `import { type Settings, validate } from "kubeverdict";
    import { init, releases } from "kubeverdict/manual";
    const keys: (keyof Settings)[] = ${JSON.stringify(keys)};
    const edge: Omit<Settings, "targets"> = { featureGates: { A: true }, runtimeConfig: "a=b", customResourceDefinitions: [{}] };
    const version: string | undefined = edge.kubernetesVersion;
    validate({ settings: { targets: { edge } }, request: { operation: "CREATE" } });
    await init(new Uint8Array()).then(releases);
    // @ts-expect-error
    const misspelt: Settings = { fieldValidation: "strict" };`,
  );
  const flags = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--module", "nodenext", "typed.mts"];
  expect(spawnSync(resolve("node_modules/.bin/tsc"), flags, { cwd: folder, encoding: "utf8" })).toMatchObject({ status: 0, stdout: "" });
});

test("the packed package runs in Node, outside the checkout", () => {
  const answers = JSON.parse(run("node", "--input-type=module", "--eval", PROGRAM));
  expect(archive).toBe(`kubeverdict-${/^version = "(.*)"/m.exec(readFileSync("../Cargo.toml", "utf8"))?.[1]}.tgz`);
  expect(answers.report).toMatchObject({ allowed: false, checked: true });
  expect(answers.report.errors[0]).toMatchObject({ field: "spec.ports[0].port", reason: "FieldValueInvalid" });
  // In JSON, a number is marked by its key.
  expect(answers.verdicts[0].findings[0]).toMatchObject({ severity: "error", line: 10, column: 5, endColumn: 11 });
  expect(answers.settings).toEqual([{ valid: true }, { valid: false, message: expect.stringContaining("did you mean") }]);
  expect(answers.release).toEqual({ version: "1.36", verified: true, default: true });
  expect(answers.gate).toMatchObject({ stage: "Alpha", enabled: false, fields: ["ServiceSpec.trafficDistribution"] });
  expect(answers.thrown).toContain("operation");
});

test("the page's module finds what the command line finds", async () => {
  const { validateManifest } = await import(join(PACKAGE, "node.js"));
  const [file, settingsFile] = ["manifests.yaml", "targets.json"].map((name) => `../tests/files/hosts/${name}`);
  const check = spawnSync("../target/debug/kubeverdict", ["check", "-o", "json", "--settings", settingsFile, file]);
  const found = (verdicts: { status: string; line: number; findings: object[] }[]) =>
    verdicts.map(({ status, line, findings }) => ({ status, line, findings }));
  const settings = JSON.parse(readFileSync(settingsFile, "utf8"));
  const verdicts = found(validateManifest(readFileSync(file, "utf8"), { settings }));

  expect(verdicts.flatMap((verdict) => verdict.findings).length).toBeGreaterThan(5);
  expect(verdicts).toEqual(found(JSON.parse(check.stdout.toString()).objects));
});
