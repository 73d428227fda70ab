// The notice under the header, and the buttons that put text on the clipboard.

import { byId } from "./dom";
import { holdsSecret, toFragment } from "./link";
import type { State } from "./state";

export function notify(message: string): void {
  byId("notice").textContent = message;
}

export async function copy(text: string, confirmation: string): Promise<void> {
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

/** The address bar never holds the state by itself, since history is kept and synchronised. */
export async function share(state: State): Promise<void> {
  if (holdsSecret(state) && !(await agreesToShareSecret())) return;
  try {
    await copy(new URL(await toFragment(state), location.href).href, "Link copied. It holds the manifest and the settings.");
  } catch (error) {
    notify((error as Error).message);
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
