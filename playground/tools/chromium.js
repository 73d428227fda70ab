import { execSync } from "node:child_process";

import { dist } from "./dist.js";

export const chromiumOptions = {
  executablePath: execSync("../scripts/chromium", { encoding: "utf8" }).trim(),
  // Nothing here needs another host.
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // The unoptimised module may pass the 8 MB that a page can compile at once.
    ...(dist.endsWith("quick") ? ["--enable-features=WebAssemblyUnlimitedSyncCompilation"] : []),
  ],
};
