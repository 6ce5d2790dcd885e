import fs from "node:fs";
import path from "node:path";

interface TypeSpec {
  $ref?: string;
  additionalProperties?: TypeSpec;
  properties?: Record<string, TypeSpec>;
}

interface Schema {
  version: string;
  resources: Record<string, TypeSpec>;
  types: Record<string, TypeSpec>;
}

export const schemaText: string = fs.readFileSync(path.join(__dirname, "../../schema.json"), "utf8");
export const schema: Schema = JSON.parse(schemaText);

/** The outputs that the schema declares. A component's other properties are resources, which other languages lack. */
export function outputsOf(component: object, type: string): Record<string, unknown> {
  return pick(component, schema.resources[type] ?? {}) as Record<string, unknown>;
}

function pick(value: unknown, { $ref, properties, additionalProperties }: TypeSpec): unknown {
  if (value === undefined) return undefined;
  if ($ref) return pick(value, schema.types[path.posix.basename($ref)] ?? {});
  const parts = value as Record<string, unknown>;
  if (properties) {
    return Object.fromEntries(Object.entries(properties).map(([key, type]) => [key, pick(parts[key], type)]));
  }
  if (additionalProperties) {
    return Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, pick(part, additionalProperties)]));
  }
  return value;
}
