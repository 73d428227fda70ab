// Files that are opened or dropped. Several become one text.

import { byId, counted } from "./dom";
import { withoutExample } from "./examples";
import { notify } from "./notice";
import type { Workspace } from "./workspace";

const MOST_MEBIBYTES = 16;

export function acceptFiles(workspace: Workspace): void {
  async function open(files: File[], part: "manifest" | "old"): Promise<void> {
    try {
      const text = await joined(files);
      const work = part === "manifest" ? withoutExample(workspace.work) : workspace.work;
      const name = files.length === 1 ? files[0]?.name : counted(files.length, "file");
      workspace.replace({ ...work, state: { ...work.state, [part]: text } }, `Opened ${name}.`);
    } catch (error) {
      notify((error as Error).message);
    }
  }

  for (const [button, id, part] of [["open", "files", "manifest"], ["open-old", "old-files", "old"]] as const) {
    const input = byId<HTMLInputElement>(id);
    byId(button).addEventListener("click", () => input.click());
    input.addEventListener("change", () => {
      if (input.files?.length) void open([...input.files], part);
      input.value = "";
    });
  }
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  // Before the editor, which would insert them at the pointer.
  addEventListener(
    "drop",
    (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      void open([...event.dataTransfer.files], byId("old-card").contains(event.target as Node) ? "old" : "manifest");
    },
    { capture: true },
  );
}

async function joined(files: File[]): Promise<string> {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MEBIBYTES << 20) {
    throw new Error(`The page opens up to ${MOST_MEBIBYTES} MiB. Use kubeverdict check for more.`);
  }
  const texts = await Promise.all(files.map(read));
  return texts.map((text) => (text.endsWith("\n") ? text : `${text}\n`)).join("---\n");
}

/** Unlike `file.text()`, a FileReader follows a byte order mark. */
function read(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onloadend = () => {
      if (typeof reader.result !== "string") reject(new Error(`${file.name} cannot be read. If it is a folder, drop its files.`));
      else if (reader.result.includes("\0")) reject(new Error(`${file.name} is not text in UTF-8, nor in UTF-16 with a byte order mark.`));
      else resolve(reader.result);
    };
    reader.readAsText(file);
  });
}
