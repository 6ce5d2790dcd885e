import fs from "node:fs";
import path from "node:path";
import { spelling } from "../tree/definition/shapes";

export interface TypeSpec {
  type?: string;
  plain?: boolean;
  $ref?: string;
  oneOf?: TypeSpec[];
  items?: TypeSpec;
  additionalProperties?: TypeSpec;
  properties?: Record<string, TypeSpec>;
}

interface Schema {
  version: string;
  resources: Record<string, TypeSpec & { inputProperties: Record<string, TypeSpec> }>;
  types: Record<string, TypeSpec>;
}

export const schemaText: string = fs.readFileSync(path.join(__dirname, "../../schema.json"), "utf8");
export const schema: Schema = JSON.parse(schemaText);

export const resolve = (type: TypeSpec): TypeSpec => schema.types[type.$ref?.replace("#/types/", "") ?? ""] ?? type;

/** The outputs that the schema declares. A component's other properties are resources, which other languages lack. */
export function outputsOf(component: object, type: string): Record<string, unknown> {
  return pick(component, schema.resources[type] ?? {}) as Record<string, unknown>;
}

function pick(value: unknown, type: TypeSpec): unknown {
  if (value === undefined) return undefined;
  const { properties, additionalProperties } = resolve(type);
  const parts = value as Record<string, unknown>;
  if (properties) {
    return Object.fromEntries(Object.entries(properties).map(([key, part]) => [key, pick(parts[key], part)]));
  }
  if (additionalProperties) {
    return Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, pick(part, additionalProperties)]));
  }
  return value;
}

/** The type of an item, entry or property. Free-form data and unknown keys have none. */
export function partOf(declared: TypeSpec, key: string): TypeSpec | undefined {
  const fullForm = declared.oneOf?.find((option) => resolve(option).type === "object");
  const { items, additionalProperties, properties = {} } = resolve(fullForm ?? declared);
  // Python leaves the keys inside a union in snake_case.
  const property = Object.entries(properties).find(([name]) => spelling(name) === spelling(key));
  return items ?? additionalProperties ?? property?.[1];
}
