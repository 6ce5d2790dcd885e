import * as pulumi from "@pulumi/pulumi";
import { peek } from "../components/inputs";
import { type TypeSpec, resolve } from "./schema";

/** Python leaves the keys inside a union in snake_case. */
const spelling = (key: string): string => key.replaceAll("_", "").toLowerCase();

/** Turns each Output of a map or list, where the schema allows one, into a map or list of Outputs. */
export async function spreadCollections(value: unknown, declared: TypeSpec): Promise<unknown> {
  if (pulumi.Output.isInstance(value)) return declared.plain ? value : spread(value, declared);
  if (typeof value !== "object" || value === null) return value;

  const isMap = (option: TypeSpec): boolean => resolve(option).type === "object";
  const { items, additionalProperties, properties = {} } = resolve(declared.oneOf?.find(isMap) ?? declared);
  if (Array.isArray(value)) return Promise.all(value.map((item) => spreadCollections(item, items ?? {})));
  const typeOf = (key: string): TypeSpec | undefined =>
    additionalProperties ?? Object.entries(properties).find(([name]) => spelling(name) === spelling(key))?.[1];
  const entries = Object.entries(value).map(async ([key, part]) => {
    const type = typeOf(key);
    return [key, type ? await spreadCollections(part, type) : part];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function spread(whole: pulumi.Output<unknown>, { items, additionalProperties }: TypeSpec): Promise<unknown> {
  if (!items && !additionalProperties) return whole;
  const known = await peek(whole);
  // Only a preview lacks the value. It shows one unknown entry in the place of all.
  if (known === undefined) return items ? [whole] : { unknown: whole };
  if (typeof known !== "object" || known === null) return whole;
  const keepingSecrecy = (part: unknown): unknown => whole.apply(() => part);
  if (Array.isArray(known)) return known.map(keepingSecrecy);
  return Object.fromEntries(Object.entries(known).map(([key, part]) => [key, keepingSecrecy(part)]));
}
