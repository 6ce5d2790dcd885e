import { isRecord } from "./later";

export const MAX_FILE_BYTES: number = 32 * 2 ** 20;
export const MAX_DEPTH = 100;
const MAX_VALUES = 2_000_000;
const MAX_CHARACTERS = 2 * MAX_FILE_BYTES;

interface Extent {
  values: number;
  characters: number;
  depth: number;
}

const LEAF: Extent = { values: 1, characters: 0, depth: 0 };
const ENDLESS: Extent = { values: 0, characters: 0, depth: Infinity };

/** Says how data is too large to walk, if it is. Shared parts count each time, but are visited once. */
export function excessOf(data: unknown): string | undefined {
  const measured = new Map<object, Extent>();

  function measure(value: unknown, level: number): Extent {
    if (!Array.isArray(value) && !isRecord(value)) return LEAF;
    const known = level > MAX_DEPTH ? ENDLESS : measured.get(value);
    if (known) return known;
    measured.set(value, ENDLESS);
    const extent = { values: 1, characters: 0, depth: 1 };
    for (const key of Object.keys(value)) {
      const item = (value as Record<string, unknown>)[key];
      const part = measure(item, level + 1);
      extent.values += part.values;
      extent.characters += key.length + (typeof item === "string" ? item.length : part.characters);
      extent.depth = Math.max(extent.depth, part.depth + 1);
    }
    measured.set(value, extent);
    return extent;
  }

  const { values, characters, depth } = measure(data, 0);
  if (depth > MAX_DEPTH) return `contains itself or is nested more than ${MAX_DEPTH} levels deep. Flatten it.`;
  if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
    return "expands to more than 2 million values or 64 MB of text. Use fewer aliases, or split it.";
  }
  return undefined;
}
