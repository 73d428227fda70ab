// The searchable list of a release's feature gates, and below it those that are flipped on any release.

import type { Gate } from "kubeverdict";

import { breakable, byId, element, fill } from "./dom";
import type { KnownRelease } from "./worker";

type Flipped = Record<string, boolean>;

interface Row {
  gate: Gate;
  item: HTMLElement;
  box: HTMLInputElement;
}

export class GateList {
  private rows: Row[] = [];
  private release?: KnownRelease;
  private flipped: Flipped = {};
  private readonly search = byId<HTMLInputElement>("gate-search");

  constructor(private readonly change: (flipped: Flipped) => void) {
    this.search.addEventListener("input", () => this.filter());
  }

  /** Rows are made anew only for another release, so that the focus stays on a flipped gate. */
  show(release: KnownRelease, flipped: Flipped): void {
    if (release === this.release && flipped === this.flipped) return;
    if (release !== this.release) {
      const changeableFirst = release.gates.toSorted((one, other) => Number(one.locked) - Number(other.locked));
      this.rows = changeableFirst.map((gate) => this.row(gate));
      fill(byId("gates"), this.rows.map(({ item }) => item));
      this.filter();
    }
    [this.release, this.flipped] = [release, flipped];
    for (const { gate, item, box } of this.rows) {
      box.checked = gate.locked ? gate.default : (flipped[gate.name] ?? gate.default);
      item.classList.toggle("flipped", box.checked !== gate.default);
    }
    fill(byId("flipped"), Object.entries(flipped).map(([name, on]) => this.chip(name, on, release)));
  }

  /** Without a value, the gate follows each release's default again. */
  private set(name: string, on?: boolean): void {
    const others = Object.entries(this.flipped).filter(([other]) => other !== name);
    this.change(Object.fromEntries(on === undefined ? others : [...others, [name, on]]));
  }

  private row(gate: Gate): Row {
    const box = element("input", { type: "checkbox", disabled: gate.locked, ariaLabel: gate.name });
    box.addEventListener("change", () => this.set(gate.name, box.checked === gate.default ? undefined : box.checked));
    const standing = `${gate.stage}, ${gate.locked ? "locked" : "default"} ${gate.default ? "on" : "off"}`;
    const label = element(
      "label",
      { title: gate.fields.join(", ") },
      box,
      element("span", { className: "name" }, breakable(gate.name)),
      element("span", { className: "tag" }, standing),
    );
    return { gate, item: element("li", {}, label), box };
  }

  private chip(name: string, on: boolean, { gates, version }: KnownRelease): HTMLElement {
    const gate = gates.find((known) => known.name === name);
    const caveat = gate && !gate.locked && gate.default !== on ? "" : ` (no effect on ${version})`;
    const reset = element("button", { className: "link", ariaLabel: `Reset ${name}`, onclick: () => this.set(name) }, "reset");
    return element("li", {}, `${name} ${on ? "on" : "off"}${caveat} `, reset);
  }

  private filter(): void {
    const wanted = this.search.value.trim().toLowerCase();
    for (const { gate, item } of this.rows) {
      item.hidden = ![gate.name, ...gate.fields].some((text) => text.toLowerCase().includes(wanted));
    }
  }
}
