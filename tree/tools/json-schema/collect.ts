import { Deferred, holdsDeferred, isRecord } from "../../later";
import { closest, quote, suggest } from "../../suggest";
import type { Part } from "./expansion";
import { type Facts, areScalars, distinctTypes, facts, intersect, typesOf } from "./facts";
import { FOLDED, IGNORED } from "./keywords";

const TYPES = ["string", "number", "integer", "boolean", "object", "array"];
const STRUCTURAL = ["type", "description", "title", "properties", "items", "const", "allOf", "$ref", "$defs"];
/** The shortest keywords are within two letters of too many words. */
const SUGGESTED = [...STRUCTURAL, ...FOLDED.keys()].filter((keyword) => !/^(not|if|then|else)$/.test(keyword));

function fault(part: Part, message: string): Facts {
  part.error(message);
  return facts({ faulty: true });
}

export const unionFault = (kinds: string): string =>
  `is a union of ${kinds}, and AWS takes one type for a value. Choose one, or give each its own optional property.`;

export const textWarning = (kinds: string): string =>
  `allows ${kinds}, and AWS takes one type for a value, so models will send text. To choose, give it one type.`;

/** Reads one level of a schema. `name` is that of the property that it describes. */
export function collect(part: Part, name: string): Facts {
  const { value } = part;
  if (value === true) return facts();
  if (value === false) return facts({ types: [], nullable: false });
  if (value instanceof Deferred) return fault(part, "must be a plain schema. Only texts in it may be Outputs.");
  if (!isRecord(value)) return fault(part, "must be a JSON Schema, such as {type: string}.");
  const own: Facts[] = [];
  const nested: Facts[] = [];
  for (const child of part.children()) {
    // Other languages' SDKs and Pydantic's dumps write null for what is not set.
    if (child.value === null && !["const", "default"].includes(child.name)) continue;
    const found = readKeyword(child, part, name);
    if (found) (/^(\$ref|allOf|anyOf|oneOf)$/.test(child.name) ? nested : own).push(found);
  }
  const all = intersect([...own, ...nested]);
  return value.nullable === true ? { ...all, nullable: true } : all;
}

function readKeyword(part: Part, schema: Part, name: string): Facts | undefined {
  const { name: keyword, value } = part;
  if (IGNORED.has(keyword) || keyword.startsWith("x-") || keyword === "nullable") return undefined;
  if (["allOf", "anyOf", "oneOf", "enum"].includes(keyword) && !(Array.isArray(value) && value.length > 0)) {
    return fault(part, "must be a plain list with at least one item.");
  }
  switch (keyword) {
    case "type":
      return readType(part);
    case "title":
      return restatesName(value, schema, name) ? undefined : readText(part);
    case "description":
      return readText(part);
    case "properties":
      return isRecord(value) ? facts({ properties: part.children() }) : fault(part, "must map names to schemas.");
    case "required":
      if (typeof value === "boolean") return undefined;
      return facts({ required: Array.isArray(value) ? part.children() : [part] });
    case "items":
      return readItems(part, schema);
    case "const":
    case "enum":
      return readValues(part, schema);
    case "default":
      return facts({ notes: [[keyword, literal(part, schema)]] });
    case "$ref": {
      const target = part.follow();
      return target ? collect(target, name) : facts({ faulty: true });
    }
    case "$dynamicRef":
    case "$recursiveRef":
      return fault(part, "makes the schema recursive, which AWS does not take. Write out the levels that you need.");
    case "allOf":
      return intersect(part.children().map((branch) => collect(branch, name)));
    case "anyOf":
    case "oneOf":
      return readUnion(part, schema, name);
    case "not":
      // Zod writes `undefined` and `never` so.
      if (isRecord(value) && Object.keys(value).length === 0) return facts({ types: [], nullable: false });
  }
  if (!FOLDED.has(keyword)) return readUnknown(part);
  return /^(min|max|exclusive|multipleOf)/.test(keyword) ? readNumber(part) : note(part);
}

function readNumber(part: Part): Facts {
  const { name, value } = part;
  if (value instanceof Deferred || (typeof value === "boolean" && name.startsWith("exclusive"))) return note(part);
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return Number.isFinite(number) ? facts({ notes: [[name, number]] }) : fault(part, "must be a number.");
}

const note = (part: Part, keyword = part.name): Facts =>
  facts({ notes: [[keyword, part.plain(FOLDED.get(keyword)?.holdsSchemas ?? false)]] });

function readType(part: Part): Facts {
  const names = [part.value].flat().map((type) => (typeof type === "string" ? type.toLowerCase() : (type ?? "null")));
  const types = names.filter((type) => type !== "null");
  const unknown = types.find((type) => !TYPES.includes(type as string));
  if (unknown === undefined) return facts({ types: types as string[], nullable: types.length < names.length });
  if (typeof unknown !== "string") return fault(part, `must be one of ${TYPES.join(", ")}, as plain text.`);
  return fault(part, `${quote(unknown)} is not a type. ${suggest(unknown, TYPES)}`);
}

function readText(part: Part): Facts {
  const text = part.plain(false);
  if (text instanceof Deferred) return facts({ texts: [text] });
  if (typeof text === "object") return fault(part, "must be text. If it is a property, put it under properties.");
  return facts({ texts: [String(text)] });
}

/** Pydantic titles every field after itself, and every model after its class. */
function restatesName(title: unknown, schema: Part, name: string): boolean {
  if (typeof title !== "string") return false;
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return schema.isRoot ? /^\w+$/.test(title) : [name, schema.name].map(letters).includes(letters(title));
}

function readItems(part: Part, schema: Part): Facts {
  if (Array.isArray(part.value)) return note(part, "prefixItems");
  const isRest = part.value === false || Boolean((schema.value as Record<string, unknown>).prefixItems);
  return isRest ? note(part, "additionalItems") : facts({ items: [part] });
}

/** A value that a schema names. YAML reads the text `01234` as a number, and rounds one of over 15 digits. */
function literal(part: Part, schema: Part): unknown {
  const value = part.plain(false);
  if (typeof value !== "number") return value;
  const types = [(schema.value as Record<string, unknown>).type].flat().filter((type) => type !== "null");
  const type = types.length === 1 && typeof types[0] === "string" && types[0].toLowerCase();
  const isRounded = type === "integer" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (isRounded) part.warn("has more digits than many clients keep in a number. Give this schema type: string.");
  return type === "string" || isRounded ? part.place().asWritten(value) : value;
}

function readValues(part: Part, schema: Part): Facts {
  const all = (part.name === "const" ? [part] : part.children()).map((item) => literal(item, schema));
  if (holdsDeferred(all)) return facts({ notes: [["enum", all]] });
  const values = all.filter((value) => value !== null);
  return facts({ values, nullable: values.length < all.length });
}

function readUnion(part: Part, schema: Part, name: string): Facts {
  const all = part.children().map((branch) => collect(branch, name));
  if (all.some(({ faulty }) => faulty)) return facts({ faulty: true });
  const nullable = all.some((branch) => branch.nullable);
  const branches = all.filter((branch) => typesOf(branch)?.length !== 0);
  if (branches.length <= 1) return { ...(branches[0] ?? facts({ types: [] })), nullable };

  const { type, properties } = schema.value as Record<string, unknown>;
  const types = distinctTypes(branches.flatMap((branch) => typesOf(branch) ?? "any value"));
  const isStructured = branches.some((branch) => branch.properties ?? branch.items.length > 0);
  // Such branches only add conditions to a value that the schema itself describes.
  if (properties || (typeof type === "string" && !isStructured)) return note(part);
  if (types.length > 1) {
    const branch = schema.isArgument ? standIn(branches, types, part) : undefined;
    return branch ? { ...branch, nullable } : fault(part, unionFault(types.join(" and ")));
  }
  if (isStructured) return fault(part, unionFault(`different ${types[0]}s`));
  if (types[0] === "any value") return note(part);
  if (branches.some(({ texts, notes }) => texts.length + notes.length > 0)) return { ...note(part), types, nullable };
  if (branches.every(({ values }) => !values)) return facts({ types, nullable });
  if (branches.some(({ values }) => !values)) return { ...note(part), types, nullable };
  return facts({ types, nullable, values: branches.flatMap(({ values }) => values) });
}

/** The branch of a union that can say what the others do: a list for one of its items, or text for any single value. */
function standIn(branches: Facts[], types: string[], part: Part): Facts | undefined {
  const ofType = (type: string): Facts[] => branches.filter((branch) => typesOf(branch)?.join() === type);
  if (areScalars(types)) {
    const text = ofType("string").find(({ values }) => !values);
    if (text) part.warn(textWarning(types.join(" or ")));
    return text;
  }
  const [list] = ofType("array");
  const [item] = list?.items ?? [];
  const itemType = item && typesOf(collect(item, ""))?.join();
  return branches.length === 2 && itemType && areScalars([itemType]) && ofType(itemType).length === 1
    ? list
    : undefined;
}

function readUnknown(part: Part): Facts {
  const unknown = `${quote(part.name)} is not a keyword of JSON Schema`;
  if (isRecord(part.value) && typeof part.value.type === "string" && closest(part.name, ["items"]) === undefined) {
    return fault(part, `${unknown}. If it is a property, put it under properties.`);
  }
  const meant = closest(part.name, SUGGESTED);
  if (meant !== undefined) return fault(part, `${unknown}. Did you mean ${quote(meant)}?`);
  part.warn(`${unknown}, so it is added to the description. To leave it out, start its name with "x-".`);
  return note(part);
}
