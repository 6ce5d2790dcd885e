import { isObject } from "../../../values/wire";
import { MAX_EXPANSIONS, type Schema } from "../http/operation";
import { type Document, resolve } from "./document";

/** The keywords that mean the same in OpenAPI 3.0, 3.1 and the JSON Schema of MCP tools. */
const SHARED_KEYWORDS = new Set([
  ...["type", "description", "enum", "const", "default", "format"],
  ...["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"],
]);

/** Gives a function that writes out the schemas of one tool's arguments. Where a schema recurs, any value is taken. */
export function schemaReader(document: Document): (node: unknown) => Schema {
  let expansions = 0;

  function read(node: unknown, trail: unknown[]): Schema {
    if (!isObject(node)) return {};
    if (node.$ref && (trail.includes(node.$ref) || ++expansions > MAX_EXPANSIONS)) return {};
    const source = resolve(document, node);
    const child = (each: unknown): Schema => read(each, node.$ref ? [...trail, node.$ref] : trail);
    const schema = Object.fromEntries(Object.entries(source).filter(([keyword]) => SHARED_KEYWORDS.has(keyword)));

    if (source.nullable && typeof source.type === "string") schema.type = [source.type, "null"];
    if (source.items) schema.items = child(source.items);
    if (source.additionalProperties) schema.additionalProperties = child(source.additionalProperties);
    const properties = new Map(Object.entries(source.properties ?? {}));
    const isSent = (name: string): boolean => !resolve(document, properties.get(name))?.readOnly;
    if (source.properties) {
      const names = [...properties.keys()].filter(isSent);
      schema.properties = Object.fromEntries(names.map((name) => [name, child(properties.get(name))]));
    }
    if (Array.isArray(source.required)) schema.required = source.required.filter(isSent);
    if (Array.isArray(source.allOf)) schema.allOf = source.allOf.map(child);
    // With keywords left out, a value may fit several branches of a `oneOf`.
    const branches = source.anyOf ?? source.oneOf;
    if (Array.isArray(branches)) schema.anyOf = branches.map(child);
    return schema;
  }

  return (node) => read(node, []);
}
