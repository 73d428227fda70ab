// The searchable list of a release's feature gates.

import type { Gate } from "kubeverdict";

import { breakable, byId, element, fill } from "./dom";

export class GateList {
  private rows: { gate: Gate; row: HTMLElement; box: HTMLInputElement }[] = [];
  private release = "";
  private readonly search = byId<HTMLInputElement>("gate-search");

  constructor(private readonly flip: (name: string, on: boolean) => void) {
    this.search.addEventListener("input", () => this.filter());
  }

  /** Rows are made anew only for another release, so that the focus stays on a flipped gate. */
  show(release: string, gates: Gate[], chosen: Record<string, boolean>): void {
    if (release !== this.release) {
      const changeableFirst = gates.toSorted((one, other) => Number(one.locked) - Number(other.locked));
      [this.release, this.rows] = [release, changeableFirst.map((gate) => this.row(gate))];
      fill(byId("gates"), this.rows.map(({ row }) => row));
    }
    for (const { gate, row, box } of this.rows) {
      box.checked = gate.locked ? gate.default : (chosen[gate.name] ?? gate.default);
      row.classList.toggle("flipped", box.checked !== gate.default);
    }
    this.filter();
  }

  private row(gate: Gate): { gate: Gate; row: HTMLElement; box: HTMLInputElement } {
    const box = element("input", { type: "checkbox", disabled: gate.locked, ariaLabel: gate.name });
    box.addEventListener("change", () => this.flip(gate.name, box.checked));
    const standing = `${gate.stage}, ${gate.locked ? "locked" : "default"} ${gate.default ? "on" : "off"}`;
    const label = element(
      "label",
      { title: gate.fields.join(", ") },
      box,
      element("span", { className: "name" }, breakable(gate.name)),
      element("span", { className: "tag" }, standing),
    );
    return { gate, row: element("li", {}, label), box };
  }

  private filter(): void {
    const wanted = this.search.value.trim().toLowerCase();
    for (const { gate, row } of this.rows) {
      row.hidden = ![gate.name, ...gate.fields].some((text) => text.toLowerCase().includes(wanted));
    }
  }
}
