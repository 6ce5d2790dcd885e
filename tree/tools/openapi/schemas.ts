import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../later";
import type { Site } from "../../site";
import { ANNOTATIONS, type Composition, decompose } from "./composition";
import { CONSTRAINTS, dropWiderFlags, narrower, plainFieldsOf } from "./keywords";
import { type Json, type Node, pick } from "./node";

/** What a schema leads to. */
export interface Usage {
  components: Set<Component>;
  /** Unions that were left open, because AWS has no form for them. */
  unions: Node[];
}

interface Component extends Usage {
  name: string;
  nodes: readonly Node[];
}

export const COMPONENT_PREFIX = "#/components/schemas/";

const MAX_COMPONENTS = 50_000;

const ONE_SCHEMA = ["items", "additionalProperties", "propertyNames", "unevaluatedProperties"];
/** Several of these cannot be merged into one, so the outermost is kept. */
const CONDITIONS = ["not", "contains", "if", "then", "else"];
const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas"];
const NESTING = new Set([...ONE_SCHEMA, ...CONDITIONS, ...SCHEMA_MAPS, "prefixItems"]);
const COMBINING = ["allOf", "oneOf", "anyOf"];

export const newUsage = (): Usage => ({ components: new Set(), unions: [] });

/**
 * Rewrites schemas without `allOf`, `oneOf` and `anyOf`, and gathers those that they refer to, from any file. Whatever
 * is reached through a `$ref` becomes a component and is converted once, so recursion ends and nothing multiplies.
 */
export class Schemas {
  private readonly byKey = new Map<string, Component>();
  /** What only `readOnly` properties lead to, which no request holds. */
  private readonly readOnly = newUsage();
  private readonly ids = new Map<unknown, number>();
  private readonly names = new Set<string>();
  private readonly suffixes = new Map<string, number>();

  constructor(private readonly hasTypeLists: boolean) {}

  convert(nodes: readonly Node[], usage: Usage): Json {
    const [first] = nodes;
    if (!first || !nodes.some(refersElsewhere)) return this.merge(nodes, usage);
    const alias = nodes.length === 1 ? aliasIn(first) : undefined;
    const sources = alias ? [alias.target()].filter((node) => node !== undefined) : nodes;
    const component = this.componentFor(sources, nameIn(alias ?? first));
    usage.components.add(component);
    return { $ref: COMPONENT_PREFIX + component.name, ...(alias && pick(first.fields, ["description"])) };
  }

  /** Converts the components that were referred to, and those that they refer to. */
  finish(site: Site): { usages: Usage[]; schemas: Record<string, Json> } | undefined {
    const schemas = new Map<string, Json>();
    for (const component of this.byKey.values()) {
      if (this.byKey.size > MAX_COMPONENTS) {
        return site.error(`leads to more than ${MAX_COMPONENTS} schemas. Pick fewer operations.`);
      }
      schemas.set(component.name, this.merge(component.nodes, component));
    }
    return { usages: [...this.byKey.values(), this.readOnly], schemas: Object.fromEntries(schemas) };
  }

  private componentFor(nodes: readonly Node[], wanted: string): Component {
    for (const { value } of nodes) if (!this.ids.has(value)) this.ids.set(value, this.ids.size);
    const key = [...new Set(nodes.map(({ value }) => this.ids.get(value)))].join();
    const known = this.byKey.get(key);
    if (known) return known;
    let name = wanted;
    while (this.names.has(name)) {
      this.suffixes.set(wanted, (this.suffixes.get(wanted) ?? 1) + 1);
      name = `${wanted}_${this.suffixes.get(wanted)}`;
    }
    const component = { name, nodes, ...newUsage() };
    this.names.add(name);
    this.byKey.set(key, component);
    return component;
  }

  private merge(nodes: readonly Node[], usage: Usage): Json {
    const composition = decompose(nodes, this.hasTypeLists);
    usage.unions.push(...composition.unions);
    const schema = this.plainKeywords(composition);
    const nesting = composition.parts.filter((part) => part.hasAny(NESTING));
    if (nesting.length > 0) Object.assign(schema, this.nestedKeywords(nesting, usage));
    if (schema.type === "array") schema.items ??= {};
    return schema;
  }

  private nestedKeywords(parts: readonly Node[], usage: Usage): Json {
    const schema: Json = {};
    const under = (keyword: string): Node[] =>
      parts.filter(({ fields }) => (fields[keyword] ?? null) !== null).map((part) => part.at(keyword));
    for (const keyword of ONE_SCHEMA) {
      const found = under(keyword);
      const [first] = found;
      if (!first) continue;
      const isFlag = keyword !== "items" && typeof first.value === "boolean";
      schema[keyword] = isFlag ? first.value : this.convert(found, usage);
    }
    for (const keyword of CONDITIONS) {
      const [first] = under(keyword);
      if (first) schema[keyword] = this.convert([first], usage);
    }
    for (const keyword of SCHEMA_MAPS) {
      const byName = new Map<string, Node[]>();
      for (const [name, node] of under(keyword).flatMap((map) => map.entries()))
        byName.set(name, [...(byName.get(name) ?? []), node]);
      if (byName.size > 0)
        schema[keyword] = Object.fromEntries(
          [...byName].map(([name, all]) => [name, this.convert(all, all.some(isReadOnly) ? this.readOnly : usage)]),
        );
    }
    const [tuple] = under("prefixItems");
    if (tuple) schema.prefixItems = tuple.items().map((item) => this.convert([item], usage));
    return schema;
  }

  private plainKeywords({ parts, reduced, nullable }: Composition): Json {
    const notes = reduced.map(({ note }) => note).filter((note) => typeof note === "string");
    const isText = parts.some(({ fields }) => fields.type === "string");
    const all = parts
      .map((part) => plainFieldsOf(part, isText))
      .concat(reduced.map((part) => pick(part, ["type", "enum", "not"])));
    const schema = all.shift() ?? {};
    for (const fields of all) {
      dropWiderFlags(schema, fields);
      for (const [keyword, value] of Object.entries(fields)) {
        const before = schema[keyword];
        if (before !== undefined && CONSTRAINTS.includes(keyword) && !isDeepStrictEqual(before, value)) {
          notes.push(`Also ${keyword}: ${JSON.stringify(value)}.`);
        }
        schema[keyword] = before === undefined ? value : narrower(keyword, before, value);
      }
    }
    if (Array.isArray(schema.type) && schema.type.length === 0) {
      parts[0]?.site.error("combines types that no value has at once. Give the parts of its allOf one type.");
    }
    if (all.length > 0 && !nullable && Array.isArray(schema.enum) && schema.enum.length === 0) {
      // Specs often mean a subtype's enum to override its parent's, and nothing says which part is which.
      parts[0]?.site.warn("combines enums that have no value in common, so they are left out. Keep one of them.");
      delete schema.enum;
    }
    if (notes.length > 0 && typeof (schema.description ?? "") === "string") {
      schema.description = [schema.description ?? [], notes].flat().join(" ");
    }
    if (nullable || parts.some(({ fields }) => fields.nullable === true || fields["x-nullable"] === true)) {
      if (!this.hasTypeLists) schema.nullable = true;
      else if (schema.type) schema.type = [...new Set([schema.type, "null"].flat())];
      if (nullable && Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
    }
    return schema;
  }
}

const isReadOnly = ({ fields }: Node): boolean => fields.readOnly === true;

function refersElsewhere({ value }: { value: unknown }): boolean {
  if (!isRecord(value)) return false;
  const refers = (members: unknown): boolean =>
    Array.isArray(members) && members.some((member) => refersElsewhere({ value: member }));
  return "$ref" in value || COMBINING.some((keyword) => refers(value[keyword]));
}

/** The `$ref` that a schema merely describes, as in `{allOf: [{$ref}], description}`. */
function aliasIn(node: Node): Node | undefined {
  const [keyword, ...others] = Object.keys(node.fields).filter((key) => !ANNOTATIONS.includes(key));
  if (others.length > 0) return undefined;
  if (keyword === "$ref") return node;
  const [only, ...more] = keyword === "allOf" ? node.at(keyword).items() : [];
  return only && more.length === 0 ? aliasIn(only) : undefined;
}

function nameIn({ fields: { $ref } }: Node): string {
  const last = typeof $ref === "string" ? ($ref.split("/").at(-1) ?? "") : "";
  return last.replace(/\.(json|ya?ml)#?$/, "").replace(/[^\w.-]+/g, "_") || "Merged";
}
