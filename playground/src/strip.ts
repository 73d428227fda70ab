// The verdict on every release at once.

import type { Release } from "kubeverdict";

import { byId, element, fill } from "./dom";
import { OUTCOMES } from "./findings";
import type { Outcome } from "./messages";

export class Strip {
  private readonly buttons = new Map<Release, HTMLButtonElement>();

  constructor(releases: Release[], choose: (version: string) => void) {
    for (const release of releases) {
      this.buttons.set(release, element("button", { onclick: () => choose(release.version) }));
    }
    fill(byId("strip"), [...this.buttons.values()]);
    this.show({});
  }

  select(chosen: string): void {
    for (const [{ version }, button] of this.buttons) button.ariaPressed = String(version === chosen);
  }

  show(outcomes: Record<string, Outcome>): void {
    for (const [{ version, verified }, button] of this.buttons) {
      const outcome = outcomes[version] ?? "none";
      const { sign, words } = OUTCOMES[outcome];
      button.className = outcome;
      button.ariaLabel = `${version}: ${words}`;
      button.title = verified ? words : `${words}. This release is not verified for every kind.`;
      button.replaceChildren(element("span", { className: "sign" }, sign), version);
    }
  }
}
