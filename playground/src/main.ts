// Wires the controls to the worker. The controls themselves hold the state.

import type { Release, Settings } from "kubeverdict";

import { byId, fill } from "./dom";
import { Editor } from "./editor";
import { EXAMPLES } from "./examples";
import { showFindings, showHeadline } from "./findings";
import { GateList } from "./gates";
import { startJudge } from "./judge";
import { fromFragment } from "./link";
import type { Judgement } from "./messages";
import { asCommand, asPolicy } from "./reproduce";
import { copy, notify, share } from "./sharing";
import { BLANK, type State } from "./state";
import { showStored } from "./stored";
import { Strip } from "./strip";

const examples = byId<HTMLSelectElement>("examples");
const release = byId<HTMLSelectElement>("release");
const ranges = byId<HTMLInputElement>("ranges");
const nodePorts = byId<HTMLInputElement>("node-ports");
const isUpdate = byId<HTMLInputElement>("is-update");
const storedCard = byId<HTMLDetailsElement>("stored-card");

let gates: State["gates"] = {};
let settings: Settings = {};
let strip: Strip | undefined;
let defaultRelease = "";

const manifest = new Editor(byId("manifest"), "Manifest", judge);
const old = new Editor(byId("old"), "Manifest applied before", judge);
const gateList = new GateList((name, on) => {
  gates = { ...gates, [name]: on };
  judge();
});
const ask = startJudge({
  ready: (releases) => void start(releases),
  judged: show,
  judgedEveryRelease: (outcomes) => strip?.show(outcomes),
  failed: () => showHeadline("unreadable", "The rules could not be loaded. Reload the page to try again."),
});

function current(): State {
  return {
    manifest: manifest.text,
    old: isUpdate.checked ? old.text : null,
    release: release.value,
    gates,
    serviceRanges: ranges.value,
    nodePorts: nodePorts.value,
  };
}

function load(state: State): void {
  release.value = state.release;
  release.value ||= defaultRelease;
  gates = state.gates;
  ranges.value = state.serviceRanges;
  nodePorts.value = state.nodePorts;
  isUpdate.checked = state.old !== null;
  old.text = state.old ?? "";
  manifest.text = state.manifest;
  judge();
}

function judge(): void {
  byId("old-card").hidden = !isUpdate.checked;
  strip?.select(release.value);
  if (strip) ask({ state: current(), wantsStored: storedCard.open });
}

function show(judgement: Judgement): void {
  settings = judgement.settings;
  manifest.underline(judgement.verdicts.flatMap((verdict) => verdict.findings));
  showFindings(judgement, (finding) => manifest.select(finding));
  gateList.show(release.value, judgement.gates, gates);
  showStored(storedCard.open ? judgement.verdicts : []);
}

function loadExample(title: string): void {
  examples.value = title;
  load({ ...BLANK, ...EXAMPLES[title] });
}

async function openAddress(): Promise<void> {
  const [first = ""] = Object.keys(EXAMPLES);
  notify("");
  if (!location.hash) return loadExample(first);
  try {
    const state = await fromFragment(location.hash);
    examples.value = "";
    load(state);
    if (release.value !== state.release) notify(`This page does not know the link's release, so it shows ${release.value}.`);
  } catch (error) {
    loadExample(first);
    notify(`${(error as Error).message}, so here is an example instead.`);
  }
}

async function start(releases: Release[]): Promise<void> {
  defaultRelease = releases.find((known) => known.default)?.version ?? "";
  fill(release, releases.toReversed().map(({ version }) => new Option(version)));
  const prompt = Object.assign(new Option("Examples", ""), { disabled: true });
  fill(examples, [prompt, ...Object.keys(EXAMPLES).map((title) => new Option(title))]);
  strip = new Strip(releases, (version) => {
    release.value = version;
    judge();
  });
  addEventListener("hashchange", () => void openAddress());
  await openAddress();
}

for (const control of [release, ranges, nodePorts]) control.addEventListener("input", judge);
storedCard.addEventListener("toggle", judge);
isUpdate.addEventListener("change", () => {
  if (isUpdate.checked && !old.text) old.text = manifest.text;
  judge();
});
examples.addEventListener("change", () => {
  notify("");
  loadExample(examples.value);
});
byId("share").addEventListener("click", () => void share(current()));
byId("copy-policy").addEventListener("click", () => void copy(asPolicy(settings), "policy.yaml copied. Set its module to where you pushed yours."));
byId("copy-command").addEventListener("click", () => {
  const files = isUpdate.checked ? "the manifests as manifest.yaml and old.yaml" : "the manifest as manifest.yaml";
  void copy(asCommand(settings, isUpdate.checked), `Command copied. Save ${files}.`);
});
