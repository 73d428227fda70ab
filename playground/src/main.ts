// Wires the work to the views. The editors work at once, and the rules join when they have loaded.

import { firstDraft, leaveLinkIfEdited, openAddress } from "./address";
import { ClusterPanel } from "./cluster";
import { byId } from "./dom";
import { startOf } from "./editor";
import { acceptFiles } from "./files";
import { showFindings } from "./findings";
import { lacksPair, showHeadline, showVerdict } from "./headline";
import { Judge, loading } from "./judge";
import { Matrix } from "./matrix";
import { Menu } from "./menu";
import { notify } from "./notice";
import { outcomeOf } from "./outcome";
import { offerCopies } from "./sharing";
import type { State } from "./state";
import { showStored } from "./stored";
import type { KnownRelease } from "./worker";
import { Workspace } from "./workspace";

const wantsStored = byId<HTMLInputElement>("show-stored");
const workspace = new Workspace(await firstDraft(), changed);
const menu = new Menu(workspace);
const panel = new ClusterPanel((part) => workspace.change(part));
let releases: KnownRelease[] = [];
let judge: ((state: State) => void) | undefined;

/** With the default in place of a release that is not named, or not known. */
function current(): State {
  const { state } = workspace;
  const release = releases.find(({ version }) => version === state.release) ?? releases.find((known) => known.default);
  return { ...state, release: release?.version ?? state.release };
}

function changed(): void {
  const [state, named] = [current(), workspace.state.release];
  leaveLinkIfEdited(workspace.state);
  menu.show();
  panel.show(state);
  judge?.(state);
  if (named && named !== state.release) notify(`This page does not know the link's release, so it shows ${state.release}.`);
}

function startJudging(): (state: State) => void {
  const matrix = new Matrix(
    releases,
    (release) => workspace.change({ release }),
    (line) => workspace.manifest.select(startOf(line)),
  );
  const judge = new Judge(releases, {
    judged(state, judgement) {
      workspace.manifest.underline(judgement.verdicts.flatMap((verdict) => verdict.findings));
      panel.blame(judgement.problem?.field);
      showVerdict(state, judgement);
      showFindings(state, judgement, workspace);
      matrix.showObjects(judgement.verdicts, lacksPair(state, judgement));
      matrix.showRelease(state.release, judgement.verdicts.map(outcomeOf));
    },
    judgedOn: (release, outcomes) => matrix.showRelease(release, outcomes),
    wantsStored: () => wantsStored.checked,
    stored(verdicts) {
      showStored(verdicts);
      byId("stored").ariaBusy = "false";
    },
    finished: () => (matrix.isPending = false),
    failed: (error) => showHeadline("unreadable", "The rules have failed", `Reload the page; your draft is kept. ${error.message}`),
  });
  return (state) => {
    for (const id of ["verdict", "stored"]) byId(id).ariaBusy = "true";
    matrix.isPending = true;
    matrix.select(state.release);
    judge.ask(state);
  };
}

function showView(): void {
  byId("findings").hidden = wantsStored.checked;
  byId("stored-view").hidden = !wantsStored.checked;
  if (wantsStored.checked) judge?.(current());
}

acceptFiles(workspace);
offerCopies(current);
for (const view of document.getElementsByName("view")) view.addEventListener("change", showView);
addEventListener("hashchange", () => void openAddress(workspace));
showView();
changed();
await openAddress(workspace);
loading.then(
  (known) => {
    panel.offer((releases = known));
    judge = startJudging();
    changed();
  },
  () => showHeadline("unreadable", "The rules could not be loaded", "Reload the page to try again; your draft is kept."),
);
