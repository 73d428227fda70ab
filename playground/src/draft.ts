// The work in the tab's own storage, which outlives a reload and is gone with the tab.

import { type State, isState } from "./state";

const KEY = "kubeverdict/draft/v1";

export interface Work {
  state: State;
  /** The example from which it started, while that example's settings are still on loan. */
  example: string;
  /** The second editor's text, while that is put away. */
  hiddenOld: string;
}

export interface Draft {
  current: Work;
  /** Work that something has replaced, newest first. */
  earlier: Work[];
}

export function readDraft(): Draft | undefined {
  try {
    const draft = JSON.parse(sessionStorage.getItem(KEY) ?? "") as Draft;
    return [draft.current, ...draft.earlier].every((work) => isState(work.state)) ? draft : undefined;
  } catch {
    return undefined;
  }
}

/** False if the browser has no room for even the current work, or allows no storage. */
export function writeDraft({ current, earlier }: Draft): boolean {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ current, earlier }));
    return true;
  } catch {
    return earlier.length > 0 && writeDraft({ current, earlier: earlier.slice(0, -1) });
  }
}
