import type { Later } from "../../later";
import type { Part } from "./expansion";
import { FOLDED, type Note } from "./keywords";

/** All that a schema says of one value, gathered through its `$ref`s, `allOf`s and unions. */
export interface Facts {
  /** The types that it allows, apart from null. Absent if it names none. */
  types?: string[];
  /** The values that it allows, apart from null. */
  values?: unknown[];
  /** Absent if it does not say. */
  nullable?: boolean;
  texts: Later<string>[];
  notes: Note[];
  properties?: Part[];
  required?: Part[];
  items: Part[];
  /** A fault was reported, and any other here may only follow from it. */
  faulty?: boolean;
}

export const facts = (some: Partial<Facts> = {}): Facts => ({ texts: [], notes: [], items: [], ...some });

/** What holds when all of these hold. */
export function intersect(all: Facts[]): Facts {
  if (all.length === 1) return all[0] as Facts;
  const given = <Key extends keyof Facts>(key: Key): NonNullable<Facts[Key]>[] =>
    all.map((one) => one[key]).filter((value) => value !== undefined);
  const [types, values, nullable] = [given("types"), given("values"), given("nullable")];
  const [properties, required] = [given("properties"), given("required")];
  return {
    types: types.length > 0 ? types.reduce(commonTypes) : undefined,
    values: values.length > 0 ? values.reduce(commonValues) : undefined,
    nullable: nullable.length > 0 ? nullable.every(Boolean) : undefined,
    texts: given("texts").flat(),
    notes: given("notes").flat(),
    properties: properties.length > 0 ? properties.flat() : undefined,
    required: required.length > 0 ? required.flat() : undefined,
    items: given("items").flat(),
    faulty: given("faulty").some(Boolean),
  };
}

function commonTypes(a: string[], b: string[]): string[] {
  const allows = (types: string[], type: string): boolean =>
    types.includes(type) || (type === "integer" && types.includes("number"));
  return [...a, ...b].filter((type) => allows(a, type) && allows(b, type));
}

function commonValues(a: unknown[], b: unknown[]): unknown[] {
  const allowed = new Set(b.map((value) => JSON.stringify(value)));
  return a.filter((value) => allowed.has(JSON.stringify(value)));
}

export const areScalars = (types: readonly unknown[]): boolean =>
  types.every((type) => ["string", "number", "integer", "boolean"].includes(type as string));

/** Each type once; integers are numbers. */
export function distinctTypes(types: string[]): string[] {
  const distinct = new Set(types);
  if (distinct.has("number")) distinct.delete("integer");
  return [...distinct].sort();
}

/** The types that are named or else implied. Nothing if there is no sign of any. */
export function typesOf({ types, values, properties, required, items, notes }: Facts): string[] | undefined {
  const ofValues = values && distinctTypes(values.map(typeOfValue));
  if (types && ofValues && types.length > 1) return distinctTypes(commonTypes(types, ofValues));
  if (types ?? ofValues) return distinctTypes(types ?? ofValues ?? []);
  if (properties ?? required) return ["object"];
  if (items.length > 0) return ["array"];
  const implied = notes.flatMap(([keyword]) => FOLDED.get(keyword)?.implies ?? []);
  if (implied.length > 0) return distinctTypes(implied);
  const [, fallback] = notes.find(([keyword]) => keyword === "default") ?? [];
  // A whole number as the default does not show that fractions are refused.
  if (["string", "number", "boolean"].includes(typeof fallback)) return [typeof fallback];
  const [, format] = notes.find(([keyword]) => keyword === "format") ?? [];
  if (typeof format !== "string") return fallback ? [typeOfValue(fallback)] : undefined;
  return [/^u?int\d*$/.test(format) ? "integer" : /^(float|double)$/.test(format) ? "number" : "string"];
}

function typeOfValue(value: unknown): string {
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}
