import type { Properties } from "../store";
import { type Violation, violationsOf } from "./fields";
import type { Rules } from "./rules";

/** The name that the provider makes up for a resource that was given none. */
export function automaticName({ naming }: Rules, logicalName: string, inputs: Properties, entropy: string): Properties {
  if (!naming || inputs[naming.property] !== undefined) return {};
  // An object's key is its logical name as it stands.
  if (naming.property === "key") return { key: logicalName };
  const stem = inputs[`${naming.property}Prefix`] ?? `${naming.prefix ?? ""}${logicalName}-`;
  const name = `${stem}${entropy.slice(0, 7)}`;
  return { [naming.property]: naming.property === "bucket" ? name.toLowerCase() : name };
}

export function checkInputs(rules: Rules, inputs: Properties): Violation[] {
  const missing = (rules.required ?? []).filter((path) => inputs[path] === undefined);
  return [...missing.map((path) => ({ path, reason: "is required" })), ...violationsOf(inputs, rules.fields ?? {})];
}

/** The properties that cannot change without a new resource. */
export function createOnlyProperties(rules: Rules, before: Properties, after: Properties): string[] {
  const { naming, createOnly = [] } = rules;
  const own = typeof createOnly === "function" ? createOnly(before, after) : createOnly;
  return [...own, "region", ...(naming && !naming.updatable ? [naming.property] : [])];
}
