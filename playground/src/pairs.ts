// Which part of an object before corresponds to which part after.

/** JSON whose large integers are exact. */
export type Json = null | boolean | number | bigint | string | Json[] | { [key: string]: Json };
export type Side = Json | undefined;

export interface Pair {
  /** A map's key, or what tells a list's item from the others. */
  key: string;
  before: Side;
  after: Side;
}

/** The fields by which Kubernetes tells items apart. A volume may be mounted twice under one name. */
const NAMING_FIELDS = ["mountPath", "name", "containerPort", "port"];

/** The children of a list or a map. */
export function pairs(before: Side, after: Side): Pair[] {
  if (Array.isArray(after ?? before)) return itemPairs((before ?? []) as Json[], (after ?? []) as Json[]);
  const [old, now] = [entries(before), entries(after)];
  return [...new Set([...old.keys(), ...now.keys()])].map((key) => ({ key, before: old.get(key), after: now.get(key) }));
}

function entries(value: Side): Map<string, Json> {
  return new Map(value instanceof Object ? Object.entries(value) : []);
}

function nameOf(item: Json): string | undefined {
  const fields = entries(item);
  const field = NAMING_FIELDS.find((name) => fields.get(name));
  return field && `${field}=${spelling(fields.get(field) ?? null)}`;
}

/** Equal for equal values, whatever the order of their keys. */
function spelling(value: Json): string {
  if (!(value instanceof Object)) return `${typeof value} ${String(value)}`;
  return `{${[...entries(value)].map(([key, child]) => `${key}:${spelling(child)}`).sort().join()}}`;
}

/** Items pair by name or as equals. Of the rest, the nameless pair in their order. */
function itemPairs(before: Json[], after: Json[]): Pair[] {
  const waiting = new Map<string, number[]>();
  for (const [index, item] of [...before.entries()].reverse()) {
    const key = nameOf(item) ?? spelling(item);
    waiting.set(key, waiting.get(key) ?? []).get(key)?.push(index);
  }
  const matched = after.map((item) => waiting.get(nameOf(item) ?? spelling(item))?.pop());
  const left = new Set(before.keys());
  for (const index of matched) left.delete(index ?? -1);
  const nameless = [...left].filter((index) => !nameOf(before[index] ?? null)).reverse();
  const kept = after.map((item, at) => {
    const index = matched[at] ?? (nameOf(item) ? undefined : nameless.pop()) ?? -1;
    left.delete(index);
    return { key: nameOf(item) ?? String(at), before: before[index], after: item };
  });
  const dropped = [...left].map((at) => ({ key: nameOf(before[at] ?? null) ?? String(at), before: before[at], after: undefined }));
  return [...dropped, ...kept];
}
