// A link is `#v2=` and the state as JSON, deflated, in base64url. Old versions must keep opening.

import { type State, isState } from "./state";

const VERSION = "v2";
/** What the links of each version lack. */
const IMPLIED: Record<string, Partial<State>> = { v1: { namespace: "", apply: "", complete: false }, v2: {} };
/** A few bytes can inflate to gigabytes. */
const LARGEST_STATE = 4 << 20;
const DAMAGED = "This link is damaged or cut short";

export async function toFragment(state: State): Promise<string> {
  const json = new Blob([JSON.stringify(state)]);
  if (json.size > LARGEST_STATE) throw new Error("This is too large for a link: the limit is 4 MiB.");
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws an error whose message is for the reader. */
export async function fromFragment(fragment: string): Promise<State> {
  const [, version = VERSION, data = ""] = /^#(v\d+)=(.*)$/.exec(fragment) ?? [];
  if (!(version in IMPLIED)) throw new Error("This link was made by a newer playground");
  const written: unknown = await inflate(data).then(JSON.parse).catch(() => null);
  const state = { ...(written as object), ...IMPLIED[version] };
  if (!isState(state)) throw new Error(DAMAGED);
  return state;
}

async function inflate(data: string): Promise<string> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      size += chunk.length;
      if (size > LARGEST_STATE) out.error();
      else out.enqueue(chunk);
    },
  });
  const deflated = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
  return new Response(deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
}
