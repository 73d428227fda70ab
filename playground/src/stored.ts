// "What the server would store", with additions and drops marked.

import type { Verdict } from "kubeverdict";

import { byId, element, fill } from "./dom";
import { type Line, lines } from "./yaml";

const TAGS = { same: "span", added: "ins", dropped: "del" } as const;

export function showStored(verdicts: Verdict[]): void {
  const documents = verdicts.flatMap((verdict, index): Line[] => [
    ...(index > 0 ? [{ mark: "same", text: "---" } as const] : []),
    ...(verdict.stored === undefined ? [nothing(verdict)] : lines(verdict.sent, verdict.stored)),
  ]);
  fill(byId("stored"), documents.map(({ mark, text }) => element(TAGS[mark], {}, text)));
}

function nothing({ status }: Verdict): Line {
  const text = status === "unchecked" ? "# Not known, since it is unchecked." : `# Nothing, since it is ${status}.`;
  return { mark: "same", text };
}
