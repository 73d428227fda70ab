// The menu of examples, and of the drafts that something has replaced.

import { byId, counted, element, fill } from "./dom";
import type { Work } from "./draft";
import { TITLES, exampleWork } from "./examples";
import type { Workspace } from "./workspace";

export class Menu {
  private readonly select = byId<HTMLSelectElement>("examples");
  private listed?: Work[];

  constructor(private readonly workspace: Workspace) {
    this.select.addEventListener("change", () => {
      const { value } = this.select;
      const draft = this.listed?.[Number(value)];
      if (draft) workspace.replace(draft, "Your earlier draft is back.");
      else workspace.replace(exampleWork(value), "The example has replaced your draft.");
    });
  }

  show(): void {
    const { earlier, work } = this.workspace;
    if (earlier !== this.listed) {
      this.listed = earlier;
      const drafts = earlier.map((draft, index) => new Option(labelOf(draft), String(index)));
      fill(this.select, [
        element("option", { value: "", disabled: true }, "Examples"),
        ...TITLES.map((title) => new Option(title)),
        ...(drafts.length > 0 ? [element("optgroup", { label: "Your earlier drafts" }, ...drafts)] : []),
      ]);
    }
    // An edited example can be chosen again.
    this.select.value = work.state.manifest === exampleWork(work.example).state.manifest ? work.example : "";
  }
}

function labelOf({ state }: Work): string {
  const name = /\bname"?: *"?([\w.-]{1,40})/.exec(state.manifest)?.[1] ?? "Draft";
  return `${name}, ${counted(state.manifest.trimEnd().split("\n").length, "line")}`;
}
