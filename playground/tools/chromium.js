import { execSync } from "node:child_process";

export const chromiumOptions = {
  executablePath: execSync("../scripts/chromium", { encoding: "utf8" }).trim(),
  // Nothing here needs another host.
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};
