import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { expect, test } from "@playwright/test";

const PACKAGE = resolve(process.env.KUBEVERDICT_DIST ?? "../dist", "npm");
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

test("the packed npm package runs in Node, outside the checkout", () => {
  const folder = mkdtempSync(join(tmpdir(), "kubeverdict-"));
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd: folder, encoding: "utf8" });
  const archive = run("npm", "pack", "--silent", PACKAGE).trim();
  run("npm", "install", "--offline", "--no-audit", "--prefix", ".", archive);
  const answers = JSON.parse(run("node", "--input-type=module", "--eval", PROGRAM));
  rmSync(folder, { recursive: true });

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
