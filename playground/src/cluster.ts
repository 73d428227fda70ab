// The panel of the cluster's settings.

import type { Apply } from "kubeverdict";

import { byId, fill } from "./dom";
import { GateList } from "./gates";
import { type Cluster, TOOLS, TYPED, type Typed } from "./state";
import type { KnownRelease } from "./worker";

const FIELDS = Object.keys(TYPED) as Typed[];

export class ClusterPanel {
  private readonly release = byId<HTMLSelectElement>("release");
  private readonly apply = byId<HTMLSelectElement>("apply");
  private readonly complete = byId<HTMLInputElement>("complete");
  private readonly gates: GateList;
  private releases: KnownRelease[] = [];

  constructor(change: (part: Partial<Cluster>) => void) {
    this.gates = new GateList((gates) => change({ gates }));
    fill(this.apply, [new Option("any tool", ""), ...Object.entries(TOOLS).map(([tool, name]) => new Option(name, tool))]);
    this.release.addEventListener("change", () => change({ release: this.release.value }));
    this.apply.addEventListener("change", () => change({ apply: this.apply.value as Apply }));
    this.complete.addEventListener("change", () => change({ complete: this.complete.checked }));
    for (const field of FIELDS) input(field).addEventListener("input", () => change({ [field]: input(field).value }));
  }

  offer(releases: KnownRelease[]): void {
    this.releases = releases;
    fill(this.release, releases.toReversed().map(({ version }) => new Option(version)));
  }

  show(cluster: Cluster): void {
    this.release.value = cluster.release;
    this.apply.value = cluster.apply;
    this.complete.checked = cluster.complete;
    for (const field of FIELDS) input(field).value = cluster[field];
    const release = this.releases.find(({ version }) => version === cluster.release);
    if (release) this.gates.show(release, cluster.gates);
    // The panel is mostly closed, and no setting may act unseen.
    const chosen = [
      ...Object.entries(cluster.gates).map(([name, on]) => `${name} ${on ? "on" : "off"}`),
      ...FIELDS.filter((field) => cluster[field].trim()).map((field) => `${TYPED[field].toLowerCase()} ${cluster[field]}`),
      ...(cluster.apply ? [TOOLS[cluster.apply]] : []),
    ];
    const brief = byId("settings-in-brief");
    brief.textContent = chosen.join(", ") || "default gates, ranges and tool";
    brief.classList.toggle("chosen", chosen.length > 0);
  }

  blame(mistyped?: Typed): void {
    for (const field of FIELDS) input(field).ariaInvalid = String(field === mistyped);
  }
}

function input(field: Typed): HTMLInputElement {
  return byId(field);
}
