import { MAX_DEPTH } from "../../../limits";
import { quote } from "../../../suggest";
import { addTrait } from "../flatten";
import type { Traits } from "../model";
import type { Scope } from "./scope";
import { type Cursor, syntaxError } from "./tokens";

const KEYWORDS = new Map(Object.entries({ true: true, false: false, null: null }));

export function readValue(cursor: Cursor, scope: Scope, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw syntaxError(cursor.peek(), `values nest more than ${MAX_DEPTH} levels. Flatten them.`);
  const readInner = (): unknown => readValue(cursor, scope, depth + 1);
  if (cursor.accept("[")) return readList(cursor, readInner);
  if (cursor.accept("{")) return readEntries(cursor, "}", readInner);
  const { kind, text } = cursor.take("a value", "string", "number", "name");
  if (kind !== "name") return kind === "number" ? Number(text) : text;
  return KEYWORDS.has(text) ? KEYWORDS.get(text) : scope.resolve(text);
}

/** Reads items up to the closing bracket. */
export function readList<T>(cursor: Cursor, readItem: () => T): T[] {
  const items: T[] = [];
  while (!cursor.accept("]")) items.push(readItem());
  return items;
}

/** Reads `key: value` pairs up to `closer`. `readEntry` is called after the colon, or at a `:=`. */
export function readEntries<T>(cursor: Cursor, closer: string, readEntry: (key: string) => T): Record<string, T> {
  const entries = new Map<string, T>();
  while (!cursor.accept(closer)) {
    const key = cursor.take(`a key or ${quote(closer)}`, "name", "string");
    if (entries.has(key.text)) throw syntaxError(key, `${quote(key.text)} is given twice. Keep one.`);
    if (!cursor.sees(":=")) cursor.expect(":");
    entries.set(key.text, readEntry(key.text));
  }
  return Object.fromEntries(entries);
}

/** Reads a documentation comment and the traits after it. */
export function readTraits(cursor: Cursor, scope: Scope): Traits {
  const { docs } = cursor.peek();
  const traits: Traits = docs === undefined ? {} : { "smithy.api#documentation": docs };
  while (cursor.sees("@")) readTrait(cursor, scope, traits);
  return traits;
}

export function readTrait(cursor: Cursor, scope: Scope, into: Traits): void {
  cursor.expect("@");
  const name = cursor.take("the name of a trait", "name");
  const id = scope.trait(name);
  let value = scope.emptyValue(id);
  if (cursor.accept("(") && !cursor.accept(")")) {
    const isStructure = cursor.sees(":", 1);
    value = isStructure ? readEntries(cursor, ")", () => readValue(cursor, scope)) : readValue(cursor, scope);
    if (!isStructure) cursor.expect(")");
  }
  addTrait(into, id, value, name.line);
}
