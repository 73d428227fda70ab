import { fileURLToPath } from "node:url";

export const dist = process.env.KUBEVERDICT_DIST ?? fileURLToPath(new URL("../../dist", import.meta.url));
