import { isObject } from "../../../values/wire";
import { MAX_EXPANSIONS, type Schema } from "../http/operation";
import { UnsendableArgument } from "../http/request";
import type { Member, Model } from "./model";

const JSON_TYPES: Record<string, string[]> = {
  string: ["string", "enum", "blob", "timestamp"],
  integer: ["byte", "short", "integer", "long", "bigInteger", "intEnum"],
  number: ["float", "double", "bigDecimal"],
  boolean: ["boolean"],
  array: ["list", "set"],
  object: ["map", "structure", "union"],
};

export const isRequired = ({ traits = {} }: Member): boolean =>
  "smithy.api#required" in traits && !("smithy.api#default" in traits);

export const jsonNameOf = (name: string, { traits }: Member): string => String(traits?.["smithy.api#jsonName"] ?? name);

/** Gives a function that writes out the schemas of one tool's arguments. Where a shape recurs, any value is taken. */
export function schemaReader(model: Model): (member: Member) => Schema {
  let expansions = 0;

  function read({ target, traits: own }: Member, trail: string[]): Schema {
    const { type: kind, traits, members = {}, member, value } = model.shape(target);
    const type = Object.keys(JSON_TYPES).find((each) => JSON_TYPES[each]?.includes(kind));
    const schema = { type, description: { ...traits, ...own }["smithy.api#documentation"] };
    const entries = Object.entries(members);
    if (kind === "timestamp") return { ...schema, format: "date-time" };
    if (kind === "enum" || kind === "intEnum") {
      return { ...schema, enum: entries.map(([name, each]) => each.traits?.["smithy.api#enumValue"] ?? name) };
    }
    if ((type !== "object" && type !== "array") || trail.includes(target) || ++expansions > MAX_EXPANSIONS)
      return schema;

    const child = (each: Member): Schema => read(each, [...trail, target]);
    if (member) return { ...schema, items: child(member) };
    if (value) return { ...schema, additionalProperties: child(value) };
    return {
      ...schema,
      properties: Object.fromEntries(entries.map(([name, each]) => [name, child(each)])),
      required: entries.filter(([, each]) => isRequired(each)).map(([name]) => name),
    };
  }

  return (member) => read(member, []);
}

/** A value as restJson1 writes it. `timeFormat` is the default for the place that the value goes to. */
export function encode(model: Model, { target, traits }: Member, given: unknown, timeFormat: string): unknown {
  const { type, members = {}, member, value, traits: shared } = model.shape(target);
  if (type === "timestamp") {
    return formatTime(given, String({ ...shared, ...traits }["smithy.api#timestampFormat"] ?? timeFormat));
  }
  if (member && Array.isArray(given)) return given.map((item) => encode(model, member, item, timeFormat));
  if (!isObject(given)) return given;
  return Object.fromEntries(
    Object.entries(given).map(([name, item]) => {
      const child = value ?? (Object.hasOwn(members, name) ? members[name] : undefined);
      return child ? [jsonNameOf(name, child), encode(model, child, item, timeFormat)] : [name, item];
    }),
  );
}

function formatTime(given: unknown, format: string): string | number {
  const time = new Date(String(given));
  if (Number.isNaN(time.getTime())) throw new UnsendableArgument(`${JSON.stringify(given)} is not a date and time`);
  if (format === "epoch-seconds") return time.getTime() / 1000;
  return format === "http-date" ? time.toUTCString() : time.toISOString().replace(".000Z", "Z");
}
