import type { Settings } from "./settings.js";

export type { Settings };

/** Of an AdmissionRequest, only these parts are read. */
export interface Request {
  operation: "CREATE" | "UPDATE" | "DELETE" | "CONNECT";
  object?: object;
  oldObject?: object;
  subResource?: string;
}

export interface Finding {
  /** The kind of fault, such as "selector/misses-template". It never changes. */
  code: string;
  /** The path as the server gives it. */
  field: string;
  /** The server's reason, such as "FieldValueInvalid". Errors have one. */
  reason?: string;
  /** The gate that is off, for a field dropped because of one. */
  gate?: string;
  /** The admission plugin that found it. */
  plugin?: string;
  /** The other object that has a part in it. */
  related?: { kind: string; namespace: string; name: string; file?: string; line?: number };
  message: string;
  targets?: string[];
}

export interface Report {
  allowed: boolean;
  /** False where there are no rules for the kind. The object is then not known to be valid. */
  checked: boolean;
  errors: Finding[];
  warnings: Finding[];
  dropped: Finding[];
  advice: Finding[];
  /** How many findings are left out. */
  omitted?: number;
  /** No server of this release has confirmed the rules of this kind. */
  approximate?: boolean;
}

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Severity = "error" | "warning" | "dropped" | "advice" | "unchecked";
/** An object is "skipped" only if an annotation tells the tool in `apply` to leave it out. */
export type Status = "accepted" | "refused" | "unchecked" | "unreadable" | "skipped";

/** Lines and columns count from 1, columns in code points. */
export interface PlacedFinding extends Finding {
  severity: Severity;
  line: number;
  column: number;
  endColumn: number;
}

/** The verdict on one document, or on one item of a List. */
export interface Verdict {
  status: Status;
  /** Missing if the document is unreadable. */
  identity?: { apiVersion: string; kind: string; namespace: string; name: string };
  line: number;
  /** The template that Helm's `# Source:` comment names. */
  template?: string;
  /** Whether it was judged as a change of an object in `old`. */
  update: boolean;
  /** With `old`: what becomes of it. A hook, for example, is replaced and not updated. */
  change?: "created" | "changed" | "unchanged" | "replaced";
  findings: PlacedFinding[];
  omitted: number;
  approximate: boolean;
  /** With the option `stored`, if accepted: the object as written, and as the server would return it. */
  sent?: Json;
  stored?: Json;
  /** The same two as JSON text, in which an integer above 2^53 is exact. */
  sentText?: string;
  storedText?: string;
  /** With the option `stored`: what admission plugins did to it and to its earlier form, in their order. */
  mutations?: Mutation[];
}

/** The object as a plugin got it and as it left it, both as JSON text. */
export interface Mutation {
  plugin: string;
  beforeText: string;
  afterText: string;
}

export type Apply = "client" | "server" | "helm3" | "helm4" | "flux" | "argo";

export interface ManifestOptions {
  settings?: Settings;
  /** An earlier manifest. An object that it has too is judged as `kubectl apply` would change it. */
  old?: string;
  /** As `--apply`: what sends the objects. With `old`, the default is "client". */
  apply?: Apply;
  /** As `--namespace`: for the objects that name none. */
  namespace?: string;
  /** As `--complete`: the text is all that the cluster holds, so what it lacks is missing. */
  complete?: boolean;
  /** Also return what the server would store. With targets, the first one is the server. */
  stored?: boolean;
}

export interface Release {
  version: string;
  /** Whether real servers have confirmed the rules of every kind. */
  verified: boolean;
  default: boolean;
}

export interface Gate {
  name: string;
  stage: "Alpha" | "Beta" | "GA" | "Deprecated";
  default: boolean;
  locked: boolean;
  enabled: boolean;
  /** What it guards, such as "PodSpec.hostUsers". */
  fields: string[];
}

/**
 * One request, as `kubeverdict review` answers it. With `objects`, which is all that the cluster holds,
 * the admission plugins run. Throws on bad settings or a malformed request.
 */
export function validate(payload: { settings?: Settings; request: Request; objects?: object[] }): Report;

/**
 * Each object of YAML or JSON text, as `kubeverdict check` judges it. CustomResourceDefinitions in
 * the text define their kinds. Throws on bad settings, or if `old` cannot be read.
 */
export function validateManifest(text: string, options?: ManifestOptions): Verdict[];

export function validateSettings(settings: unknown): { valid: boolean; message?: string };

/** Oldest first. */
export function releases(): Release[];

/** The gates that can change a verdict under these settings. Throws on bad settings. */
export function gates(settings?: Settings): Gate[];
