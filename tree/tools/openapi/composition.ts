import { isDeepStrictEqual } from "node:util";
import { holdsDeferred, isRecord } from "../../later";
import { areScalars, distinctTypes } from "../json-schema/facts";
import { type Json, type Node, pick } from "./node";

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

const MAX_PARTS = 1000;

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
  for (const [index, node] of queue.entries()) {
    if (index === MAX_PARTS) {
      queue[0]?.site.error(`combines more than ${MAX_PARTS} schemas. Merge some of them.`);
      break;
    }
    if (node.value !== true && !isRecord(node.value)) {
      if (node.value === false) composition.reduced.push({ not: {} });
      else node.site.error("must be a schema, such as {type: string}.");
    }
    if (!isRecord(node.value) || seen.has(node.value)) continue;
    seen.add(node.value);
    composition.parts.push(node);
    const target = "$ref" in node.fields ? node.target() : undefined;
    if (target) queue.push(target);
    if ("allOf" in node.fields) for (const part of node.at("allOf").items()) queue.push(part);
    for (const keyword of ["oneOf", "anyOf"].filter((key) => key in node.fields)) {
      const listed = node.at(keyword).items();
      const all = listed.flatMap((option) => option.resolved() ?? []);
      // A subtype that extends the union which lists it has made the choice already.
      if (all.some((option) => seen.has(option.value) && !isNull(option))) continue;
      composition.nullable ||= all.some(isNull);
      const options = withoutClearing(
        all.filter((option) => !isNull(option)),
        node.at(keyword),
      );
      const reduced = options.length > 1 ? reduce(options, keyword, hasTypeLists) : {};
      if (options.length === 1) queue.push(...options);
      if (reduced) composition.reduced.push(reduced);
      else composition.unions.push(node.at(keyword));
    }
  }
  return composition;
}

/** Form APIs let `""` clear a field, which makes a union of every list and object that can be cleared. */
function withoutClearing(options: Node[], union: Node): Node[] {
  const [other, ...more] = options.filter((option) => !isDeepStrictEqual(valuesOf(option), [""]));
  if (!other || more.length > 0 || options.length === 1 || isFlat(other)) return options;
  union.site.warn('may be "", but AWS takes no unions, so a model cannot send that. Its other shape is kept.');
  return [other];
}

/** Whether a schema is of single values, or of a list of them, and can be quoted as it is. */
function isFlat(node: Node): boolean {
  const { type } = node.fields;
  if (!areScalars([type === "array" ? node.at("items").fields.type : type])) return false;
  return !holdsDeferred(node.value) && !JSON.stringify(node.value).includes('"$ref"');
}

/** Flat options are short enough to be told to a model, with the types that the spec's version can name. */
function described(options: Node[], hasTypeLists: boolean): Json {
  const types = distinctTypes(options.map(({ fields }) => String(fields.type)));
  const note = `Matches one of: ${JSON.stringify(options.map((option) => pick(option.fields, keywordsOf(option))))}.`;
  return { type: types.length === 1 ? types[0] : hasTypeLists ? types : undefined, note };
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
    if (hasTypeLists) return { type: types };
  }
  if (options.every(isFlat)) return described(options, hasTypeLists);
  if (!haveOnly("required")) return undefined;
  const choices = options.map(({ fields }) => [fields.required].flat().join(" and "));
  return { note: `Give ${keyword === "oneOf" ? "exactly" : "at least"} one of: ${choices.join("; ")}.` };
}
