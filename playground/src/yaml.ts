// Writes an object as YAML lines, marked by how it differs from an earlier form.

import { type Json, type Side, pairs } from "./pairs";

export interface Line {
  mark: "same" | "added" | "dropped";
  text: string;
  /** The same for a field in every form of the object, even if its item has moved. */
  path: string;
}

const PLAIN = /^[A-Za-z/][\w./-]*$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null)$/i;

function scalar(value: Json): string {
  if (typeof value === "bigint") return value.toString();
  return typeof value === "string" && PLAIN.test(value) && !KEYWORD.test(value) ? value : JSON.stringify(value);
}

/** The lines of the children of a list or map that was `before` and is `after`. */
export function lines(before: Side, after: Side, path = ""): Line[] {
  const isList = Array.isArray(after ?? before);
  return pairs(before, after).flatMap((it) => child(isList ? "-" : `${scalar(it.key)}:`, it.before, it.after, `${path}\n${it.key}`));
}

function child(head: string, before: Side, after: Side, path: string): Line[] {
  const mark = before === undefined ? "added" : after === undefined ? "dropped" : "same";
  const nestAlike = before instanceof Object && after instanceof Object && Array.isArray(before) === Array.isArray(after);
  if (mark === "same" && !nestAlike && before !== after) {
    return [...child(head, before, undefined, path), ...child(head, undefined, after, path)];
  }
  const value = after ?? before ?? null;
  const inner = lines(before, after, path);
  const [first] = inner;
  if (first === undefined) return [{ mark, path, text: `${head} ${scalar(value)}` }];
  const indent = head !== "-" && Array.isArray(value) ? "" : "  ";
  const nested = inner.map((line) => ({ ...line, text: indent + line.text }));
  if (head === "-" && first.mark === mark) return [{ ...first, text: `- ${first.text}` }, ...nested.slice(1)];
  return [{ mark, path, text: head }, ...nested];
}
