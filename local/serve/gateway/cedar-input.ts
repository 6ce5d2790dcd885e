import type { CedarValueJson } from "@cedar-policy/cedar-wasm/nodejs";
import { isObject } from "../../values/wire";

interface Schema {
  type?: string | string[];
  properties?: Record<string, object>;
  items?: object;
}

/** Cedar's JSON would read an object with one of these keys as something else. */
const ESCAPES = ["__entity", "__extn", "__expr"];

/** A tool's arguments as policies see them: an `integer` is a Long, a `number` a decimal, and a null is absent. */
export function cedarInput(value: unknown, schema: Schema = {}): CedarValueJson {
  if (typeof value === "number") {
    const isLong = Number.isInteger(value) && ![schema.type].flat().includes("number");
    return isLong ? value : { __extn: { fn: "decimal", arg: value.toFixed(4) } };
  }
  if (Array.isArray(value)) return value.filter((item) => item !== null).map((item) => cedarInput(item, schema.items));
  if (!isObject(value)) return value as CedarValueJson;
  const entries = Object.entries(value).filter(([name, part]) => part !== null && !ESCAPES.includes(name));
  return Object.fromEntries(entries.map(([name, part]) => [name, cedarInput(part, schema.properties?.[name])]));
}
