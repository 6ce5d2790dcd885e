import * as pulumi from "@pulumi/pulumi";
import { peek } from "../components/inputs";
import { UNKNOWN_ENTRIES } from "../tree/later";
import { type TypeSpec, partOf } from "./schema";

/** Turns each Output of a map or list, where the schema allows one, into a map or list of Outputs. */
export async function spreadCollections(value: unknown, declared: TypeSpec): Promise<unknown> {
  if (pulumi.Output.isInstance(value)) return declared.plain ? value : spread(value, declared);
  if (typeof value !== "object" || value === null) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, part]) => {
      const type = partOf(declared, key);
      return [key, type ? await spreadCollections(part, type) : part];
    }),
  );
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

async function spread(whole: pulumi.Output<unknown>, { items, additionalProperties }: TypeSpec): Promise<unknown> {
  if (!items && !additionalProperties) return whole;
  const known = await peek(whole.apply((value) => value ?? null));
  // Only a preview lacks the value. It shows one unknown entry in the place of all.
  if (known === undefined) return items ? [whole] : { [UNKNOWN_ENTRIES]: whole };
  if (known === null) return null;
  if (typeof known !== "object") return whole;
  const keepingSecrecy = (part: unknown): unknown => whole.apply(() => part);
  if (Array.isArray(known)) return known.map(keepingSecrecy);
  return Object.fromEntries(Object.entries(known).map(([key, part]) => [key, keepingSecrecy(part)]));
}
