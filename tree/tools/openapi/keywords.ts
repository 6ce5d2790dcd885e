import { Deferred } from "../../later";
import { type Json, type Node, pick } from "./node";

const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
export const CONSTRAINTS: readonly string[] = ["pattern", "multipleOf", "format", "const"];
const PLAIN = [
  ...["type", "title", "description", "enum", "default", "example", "examples", "required", "uniqueItems"],
  ...["readOnly", "writeOnly", "deprecated", "xml", "contentMediaType", "contentEncoding", "dependentRequired"],
  ...[...LOWER_BOUNDS, ...UPPER_BOUNDS, ...CONSTRAINTS],
];
const NUMBERS = new Set([...LOWER_BOUNDS, ...UPPER_BOUNDS, "multipleOf"]);

/**
 * A schema's keywords that hold no schema, each with a value of the type that OpenAPI gives it. `isText` is true if
 * another part of its `allOf` says so.
 */
export function plainFieldsOf(node: Node, isText = false): Json {
  const fields = pick(node.hasAny(NUMBERS) ? withNumbers(node) : node.fields, PLAIN);
  if (typeof fields.type === "string") fields.type = fields.type.toLowerCase();
  if (!Array.isArray(fields.required) || fields.required.length === 0) delete fields.required;
  else
    fields.required = node
      .at("required")
      .items()
      .map((name) => name.asWritten());
  if (fields.type !== "string" && !isText) return fields;
  for (const key of ["default", "example", "const"])
    if (typeof fields[key] === "number") fields[key] = node.at(key).asWritten();
  if (Array.isArray(fields.enum) && fields.enum.some((value) => typeof value !== "string")) {
    fields.enum = node
      .at("enum")
      .items()
      .map((value) => value.asWritten() ?? null);
  }
  return fields;
}

function withNumbers(node: Node): Json {
  const numbers = Object.keys(pick(node.fields, [...NUMBERS])).map((key) => [key, numberAt(node.at(key), key)]);
  return { ...node.fields, ...Object.fromEntries(numbers) };
}

function numberAt({ value, site }: Node, keyword: string): unknown {
  // Before 3.1, an exclusive bound is a flag beside the plain one.
  if (value instanceof Deferred || (typeof value === "boolean" && keyword.startsWith("exclusive"))) return value;
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return Number.isFinite(number) ? number : site.warn("is not a number, so it is left out. Correct or remove it.");
}

const FLAGGED_BOUNDS = { minimum: "exclusiveMinimum", maximum: "exclusiveMaximum" };

/** Before 3.1, a flag makes the bound beside it exclusive. Of two parts' flags, only that of the narrower bound holds. */
export function dropWiderFlags(outer: Json, inner: Json): void {
  for (const [bound, flag] of Object.entries(FLAGGED_BOUNDS)) {
    if (outer[bound] === undefined || inner[bound] === undefined) continue;
    const narrowest = narrower(bound, outer[bound], inner[bound]);
    for (const part of [outer, inner])
      if (typeof part[flag] === "boolean" && part[bound] !== narrowest) part[flag] = undefined;
    if (outer[flag] === false && inner[flag] === true) outer[flag] = true;
  }
}

/** The value of a keyword that two parts of one schema both have. */
export function narrower(keyword: string, outer: unknown, inner: unknown): unknown {
  if (typeof outer === "number" && typeof inner === "number") {
    if (LOWER_BOUNDS.includes(keyword)) return Math.max(outer, inner);
    if (UPPER_BOUNDS.includes(keyword)) return Math.min(outer, inner);
  }
  const [left, right] = [[outer].flat(), [inner].flat()];
  if (keyword === "required") return [...new Set([...left, ...right])];
  if (keyword === "enum") {
    const allowed = new Set(right.map((value) => JSON.stringify(value)));
    return left.filter((value) => allowed.has(JSON.stringify(value)));
  }
  if (keyword !== "type") return outer;
  const allows = (types: unknown[], type: unknown): boolean =>
    types.includes(type) || (type === "integer" && types.includes("number"));
  const types = [...new Set([...left, ...right])].filter((type) => allows(left, type) && allows(right, type));
  return types.length === 1 ? types[0] : types;
}
