// A link in the address bar. It stays there only while the page shows just what the link holds.

import { type Draft, type Work, readDraft } from "./draft";
import { exampleWork } from "./examples";
import { fromFragment } from "./link";
import { notify } from "./notice";
import { type State, isSame } from "./state";
import type { Workspace } from "./workspace";

/** The open link, and the work that it has replaced. */
let opened: { state: State; before: Work } | undefined;

function workOf(state: State): Work {
  return { state, example: "", hiddenOld: "" };
}

/** A link in a new tab replaces nothing, so there is nothing to undo. */
export async function firstDraft(): Promise<Draft> {
  return readDraft() ?? { current: await fromFragment(location.hash).then(workOf, () => exampleWork()), earlier: [] };
}

export async function openAddress(workspace: Workspace): Promise<void> {
  const before = opened?.before;
  opened = undefined;
  if (!location.hash) return before && workspace.replace(before, "Your draft is back.");
  try {
    const state = await fromFragment(location.hash);
    const before = workspace.work;
    workspace.replace(workOf(state), "The link has replaced your draft.");
    opened = { state: workspace.state, before };
  } catch (error) {
    forget();
    notify(`${(error as Error).message}, so it was not opened.`);
  }
}

/** Otherwise a reload would put the link over what was typed since. */
export function leaveLinkIfEdited(state: State): void {
  if (opened && !isSame(opened.state, state)) forget();
}

function forget(): void {
  opened = undefined;
  history.replaceState(null, "", location.pathname + location.search);
}
