import { isRecord } from "../../later";
import type { Json, Node } from "./node";

/** A schema with `$ref`, `allOf`, `oneOf` and `anyOf` taken apart: a value must satisfy every part. */
export interface Composition {
  /** Outermost first. */
  parts: Node[];
  /** What the unions that have a faithful form come to. */
  reduced: Json[];
  nullable: boolean;
  /** The unions that have none. */
  unions: Node[];
}

export const ANNOTATIONS: readonly string[] = ["description", "title", "summary", "example", "examples", "deprecated"];

const keywordsOf = (node: Node): string[] =>
  Object.keys(node.fields).filter((key) => !ANNOTATIONS.includes(key) && !key.startsWith("x-"));

const valuesOf = ({ fields }: Node): unknown[] | undefined =>
  "const" in fields ? [fields.const] : Array.isArray(fields.enum) ? fields.enum : undefined;

function isNull(node: Node): boolean {
  const { type } = node.fields;
  return type === "null" || type === null || (valuesOf(node)?.every((value) => value === null) ?? false);
}

/** `hasTypeLists` is true from OpenAPI 3.1 on. */
export function decompose(nodes: readonly Node[], hasTypeLists: boolean): Composition {
  const composition: Composition = { parts: [], reduced: [], nullable: false, unions: [] };
  const seen = new Set<unknown>();
  const queue = [...nodes];
  for (const node of queue) {
    if (node.value !== true && !isRecord(node.value)) {
      if (node.value === false) composition.reduced.push({ not: {} });
      else node.site.error("must be a schema, such as {type: string}.");
    }
    if (!isRecord(node.value) || seen.has(node.value)) continue;
    seen.add(node.value);
    composition.parts.push(node);
    const target = "$ref" in node.fields ? node.target() : undefined;
    if (target) queue.push(target);
    if ("allOf" in node.fields) queue.push(...node.at("allOf").items());
    for (const keyword of ["oneOf", "anyOf"].filter((key) => key in node.fields)) {
      const listed = node.at(keyword).items();
      const all = listed.flatMap((option) => option.resolved() ?? []);
      // A subtype that extends the union which lists it has made the choice already.
      const options = all.filter((option) => !isNull(option));
      if (options.some((option) => seen.has(option.value))) continue;
      composition.nullable ||= options.length < all.length;
      const reduced = options.length > 1 ? reduce(options, keyword, hasTypeLists) : {};
      if (options.length === 1) queue.push(...options);
      if (reduced) composition.reduced.push(reduced);
      else composition.unions.push(node.at(keyword));
    }
  }
  return composition;
}

function reduce(options: Node[], keyword: string, hasTypeLists: boolean): Json | undefined {
  const haveOnly = (...keys: string[]): boolean =>
    options.every((option) => keywordsOf(option).every((key) => keys.includes(key)));
  const types = [...new Set(options.map(({ fields }) => fields.type))];
  if (types.length === 1 && haveOnly("type", "enum", "const") && options.every(valuesOf)) {
    return { type: types[0], enum: [...new Set(options.flatMap((option) => valuesOf(option)))] };
  }
  if (haveOnly("type") && types.every((type) => typeof type === "string")) {
    if (types.length === 1) return { type: types[0] };
    if (types.every((type) => type === "integer" || type === "number")) return { type: "number" };
    return hasTypeLists ? { type: types } : undefined;
  }
  if (!haveOnly("required")) return undefined;
  const choices = options.map(({ fields }) => [fields.required].flat().join(" and "));
  return { note: `Give ${keyword === "oneOf" ? "exactly" : "at least"} one of: ${choices.join("; ")}.` };
}
