// "What the server would store", with additions and drops marked.

import type { Verdict } from "kubeverdict";

import { byId, element, fill } from "./dom";
import { type Json, type Line, lines } from "./yaml";

const TAGS = { same: "span", added: "ins", dropped: "del" } as const;

export function showStored(verdicts: Verdict[]): void {
  const documents = verdicts.flatMap((verdict, index): Line[] => [
    ...(index > 0 ? [{ mark: "same", text: "---" } as const] : []),
    ...(verdict.storedText === undefined ? [nothing(verdict)] : lines(exact(verdict.sentText), exact(verdict.storedText))),
  ]);
  fill(byId("stored"), documents.map(({ mark, text }) => element(TAGS[mark], {}, text)));
}

/** A browser that gives the reviver no source text rounds the integer. */
function exact(text = "null"): Json {
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? "";
    return !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  }) as Json;
}

function nothing({ status }: Verdict): Line {
  const text = status === "unchecked" ? "# Not known, since it is unchecked." : `# Nothing, since it is ${status}.`;
  return { mark: "same", text };
}
