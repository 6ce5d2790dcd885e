import { type Later, gather, isRecord, whenKnown } from "../../later";
import type { Site } from "../../site";
import { quote } from "../../suggest";
import { collect, textWarning, unionFault } from "./collect";
import { type Expansion, Part } from "./expansion";
import { type Facts, areScalars, intersect, typesOf } from "./facts";
import { type Note, describe } from "./keywords";

/** The part of JSON Schema that AWS takes for a Lambda tool. */
export interface SchemaNode {
  type: string;
  description?: Later<string>;
  properties?: Record<string, SchemaNode>;
  required?: string[];
  items?: SchemaNode;
}

/** Rewrites a JSON Schema in AWS's five keywords. What the others say goes into descriptions. */
export function convertSchema(
  schema: unknown,
  side: "input" | "output",
  site: Site,
  expansion: Expansion,
): SchemaNode | undefined {
  const root = new Part(schema, expansion, () => site, side);
  const found = collect(root, "");
  return nodeOf({ ...found, types: typesOf(found) ?? ["object"] }, root);
}

const collectAll = (parts: Part[]): Facts => intersect(parts.map((part) => collect(part, part.name)));

function nodeOf(found: Facts, part: Part): SchemaNode | undefined {
  const members = membersOf(found);
  if (found.faulty) return undefined;
  const types = narrowed(found, part);
  if (!types) return part.error("allows any value, and AWS needs a type. Add one, such as type: string.");
  if (types.length > 1) return part.error(unionFault(types.join(" and ")));
  const [type] = types;
  if (type === undefined || found.values?.length === 0) {
    return part.error(`allows ${found.nullable ? "only null" : "no value"}. Remove it, or give it one type.`);
  }
  const { notes, ...structure } = members;
  const description = descriptionOf(found, notes);
  return { type, ...(description && { description }), ...structure };
}

/** An argument that may be any text, among other things, is declared as text. */
function narrowed(found: Facts, part: Part): string[] | undefined {
  const types = typesOf(found);
  const takesText = !types || (types.length > 1 && areScalars(types) && types.includes("string") && !found.values);
  if (!part.isArgument || !takesText) return types;
  part.warn(textWarning(types?.join(" or ") ?? "any value"));
  return ["string"];
}

function membersOf(found: Facts): Pick<SchemaNode, "properties" | "required" | "items"> & { notes: Note[] } {
  const byName = new Map<string, Part[]>();
  for (const part of found.properties ?? []) {
    part.expansion.spend(0, part.name.length);
    if (!byName.get(part.name)?.push(part)) byName.set(part.name, [part]);
  }
  const names = [...byName.keys()].sort();
  const properties = names.flatMap((name) => {
    const parts = byName.get(name) as Part[];
    const node = nodeOf(collectAll(parts), parts[0] as Part);
    return node ? [[name, node] as const] : [];
  });
  const required = requiredOf(found, byName);
  const declared = required.filter((name) => byName.has(name));
  const undeclared = required.filter((name) => !byName.has(name));
  const items = itemsOf(found);
  return {
    ...(found.properties && { properties: Object.fromEntries(properties) }),
    ...((declared.length > 0 || found.required?.length === 0) && { required: declared }),
    ...(items && { items }),
    notes: undeclared.length > 0 ? [["required", undeclared]] : [],
  };
}

function requiredOf({ required = [], properties = [], notes, faulty }: Facts, declared: Map<string, Part[]>): string[] {
  // A map, such as Zod's record over an enum, requires keys that it has no properties for.
  const isMap = notes.some(([keyword, value]) => /^(additional|pattern)Properties$/.test(keyword) && isRecord(value));
  const listed = required.flatMap((part) => {
    if (typeof part.value === "object") return part.error("must be the name of a property, as plain text.") ?? [];
    const name = String(part.plain(false));
    if (declared.has(name) || (isMap && declared.size === 0) || faulty) return name;
    return (
      part.error(`${quote(name)} is not among the properties. ${part.place().suggest(name, declared.keys())}`) ?? []
    );
  });
  const marked = properties.filter(({ value }) => isRecord(value) && value.required === true);
  return [...new Set([...listed, ...marked.map(({ name }) => name)])];
}

/** AWS lets an array leave out `items`, which is how it says "anything". */
function itemsOf({ items }: Facts): SchemaNode | undefined {
  const [first] = items;
  if (!first) return undefined;
  const found = collectAll(items);
  const saysNothing = !typesOf(found) && found.texts.length + found.notes.length === 0;
  return saysNothing ? undefined : nodeOf(found, first);
}

function descriptionOf({ texts, notes, values, nullable }: Facts, further: Note[]): Later<string> {
  // The outermost default overrides that of a definition.
  const fallback = notes.find(([keyword]) => keyword === "default");
  const all = [...notes.filter(([keyword]) => keyword !== "default"), ...further];
  if (values) all.push(["enum", values]);
  // With a default of null, leaving the value out says the same, and fits the one type that AWS declares.
  if (fallback?.[1] !== null) all.push(["nullable", nullable], ...(fallback ? [fallback] : []));
  return whenKnown(gather({ texts, all }), (known) => describe(known.texts, known.all));
}
