// The buttons that put text on the clipboard.

import type { ManifestOptions } from "kubeverdict";

import { byId } from "./dom";
import { loading, rules } from "./judge";
import { toFragment } from "./link";
import { notify } from "./notice";
import { asCommand, asPolicy } from "./reproduce";
import { type State, optionsOf } from "./state";

export function offerCopies(current: () => State): void {
  function on(id: string, action: () => Promise<void>): void {
    byId(id).addEventListener("click", () => action().catch((error: Error) => notify(`Nothing was copied. ${error.message}`)));
  }

  /** Of the fields as they are now, and never of the last ones that could be used. */
  async function options(): Promise<ManifestOptions> {
    const [releases, state] = [await loading, current()];
    const problem = await rules.mistyped(state);
    if (problem) throw new Error(problem.message);
    return optionsOf(state, releases.find(({ version }) => version === state.release)?.gates ?? []);
  }

  on("copy-policy", async () => copy(asPolicy(await options()), "policy.yaml copied. Set its module to where you pushed yours, and apply rbac.yaml with it."));
  on("copy-command", async () => {
    const given = await options();
    const files = given.old === undefined ? "the manifest as manifest.yaml" : "the manifests as manifest.yaml and old.yaml";
    await copy(asCommand(given), `Command copied. Save ${files}.`);
  });
  // The address bar never holds the state by itself, since history is kept and synchronised.
  on("share", async () => {
    await Promise.allSettled([loading]);
    const state = current();
    const mayHoldSecret = await loading.then(() => rules.holdsSecret(state)).catch(() => true);
    if (mayHoldSecret && !(await agreesToShareSecret())) return;
    await copy(new URL(await toFragment(state), location.href).href, "Link copied. It holds the manifest and the settings.");
  });
}

async function copy(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(confirmation);
  } catch {
    // A page that is not served over HTTPS has no clipboard.
    const dialog = byId<HTMLDialogElement>("manual-copy");
    const area = dialog.querySelector("textarea") as HTMLTextAreaElement;
    area.value = text;
    dialog.showModal();
    area.select();
  }
}

function agreesToShareSecret(): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("secret-warning");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "share"), { once: true });
  });
}
