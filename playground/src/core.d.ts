// The module's own bindings, which have two functions more than the package exports.

export * from "kubeverdict";

export default function init(options: { module_or_path: BufferSource }): Promise<unknown>;

/** Whether the text has a Secret, or a part that does not parse and may have one. */
export function holdsSecret(text: string): boolean;

export interface Unpaired {
  /** Such as "Deployment shop/web". */
  name: string;
  line: number;
}

/** The objects of `old` that are the earlier form of none in `text`. */
export function unpaired(old: string, text: string, namespace?: string): Unpaired[];
