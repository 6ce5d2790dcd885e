import { createHash } from "node:crypto";

/** What AWS allows in the name of one kind of resource. Every name is lower-case and starts with a letter. */
export interface NameRule {
  separator: "-" | "_";
  maxLength: number;
}

export const dashed = (maxLength: number): NameRule => ({ separator: "-", maxLength });
export const underscored = (maxLength: number): NameRule => ({ separator: "_", maxLength });

const HASH_LENGTH = 8;

export const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");

/** Eight letters and digits that stand for any JSON value. */
export function shortHash(value: unknown): string {
  return BigInt(`0x${sha256(JSON.stringify(value)).slice(0, 16)}`)
    .toString(36)
    .padStart(HASH_LENGTH, "0")
    .slice(-HASH_LENGTH);
}

/**
 * The words, cleaned and cut to fit, then a hash of the words as they were and of `identity`. Stacks are deployed
 * under these names, so the result for a given input must never change.
 */
export function physicalName({ separator, maxLength }: NameRule, words: readonly string[], identity: unknown): string {
  const cleaned = words
    .map((word) =>
      word
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, " ")
        .trim(),
    )
    .filter(Boolean);
  if (!/^[a-z]/.test(cleaned[0] ?? "")) cleaned.unshift("ai");
  const room = maxLength - HASH_LENGTH - 1;
  // The longest words give way first, so that something of each stays readable.
  const cutTo = (length: number): string => cleaned.map((word) => word.slice(0, length).trim()).join(" ");
  let length = room;
  while (length > 1 && cutTo(length).length > room) length--;
  return `${cutTo(length).slice(0, room).trim()} ${shortHash([words, identity])}`.replaceAll(" ", separator);
}
