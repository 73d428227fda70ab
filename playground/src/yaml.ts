// Writes an object as YAML lines, marked by how it differs from an earlier form.

export interface Line {
  mark: "same" | "added" | "dropped";
  text: string;
}

/** JSON whose large integers are exact. */
export type Json = null | boolean | number | bigint | string | Json[] | { [key: string]: Json };

type Side = Json | undefined;

const PLAIN = /^[A-Za-z/][\w./-]*$/;
const KEYWORD = /^(y|n|yes|no|on|off|true|false|null)$/i;

function scalar(value: Json): string {
  if (typeof value === "bigint") return value.toString();
  return typeof value === "string" && PLAIN.test(value) && !KEYWORD.test(value) ? value : JSON.stringify(value);
}

function children(value: Side): Map<string, Json> {
  return new Map(value instanceof Object ? Object.entries(value) : []);
}

/** The lines of the children of a list or map that was `before` and is `after`. */
export function lines(before: Side, after: Side): Line[] {
  const [old, now] = [children(before), children(after)];
  const isList = Array.isArray(after ?? before);
  const keys = new Set([...old.keys(), ...now.keys()]);
  return [...keys].flatMap((key) => child(isList ? "-" : `${scalar(key)}:`, old.get(key), now.get(key)));
}

function child(head: string, before: Side, after: Side): Line[] {
  const mark = before === undefined ? "added" : after === undefined ? "dropped" : "same";
  const bothNest = before instanceof Object && after instanceof Object;
  if (mark === "same" && !bothNest && before !== after) {
    return [...child(head, before, undefined), ...child(head, undefined, after)];
  }
  const value = after ?? before ?? null;
  const inner = lines(before, after);
  const [first] = inner;
  if (first === undefined) return [{ mark, text: `${head} ${scalar(value)}` }];
  const indent = head !== "-" && Array.isArray(value) ? "" : "  ";
  const nested = inner.map((line) => ({ ...line, text: indent + line.text }));
  if (head === "-" && first.mark === mark) return [{ mark, text: `- ${first.text}` }, ...nested.slice(1)];
  return [{ mark, text: head }, ...nested];
}
