import {
  type EitherShape,
  type RecordShape,
  type Shape,
  restricts,
  jsonTypeOf,
  takesOutput,
} from "../definition/shapes";
import { Deferred, defer, isPending, isRecord, replaceDeferred } from "../later";
import { formatPath } from "../problems";
import { sortedEntries } from "../section";
import type { Site } from "../site";
import { closest } from "../suggest";

/** Decides what becomes of a value that is not known yet. `shape` is absent where none may stand. */
export type OnDeferred = (value: Deferred<unknown>, shape: Shape | undefined, site: Site) => unknown;

/** The option of a shorthand that a value is written in. */
export function optionFor(shape: EitherShape, value: unknown): Shape | undefined {
  const type = Array.isArray(value) ? "array" : typeof value === "number" ? "integer" : typeof value;
  const withType = (wanted: string): Shape | undefined => shape.options.find((option) => jsonTypeOf(option) === wanted);
  return withType(type) ?? (typeof value === "object" ? undefined : withType("string")) ?? withType("array");
}

/**
 * Rewrites the spellings that mean the same into one (letter case, `"7"` for 7, one item for a list) and fills in
 * defaults. Whatever it cannot make sense of is kept, for validation to refuse.
 */
export function conform(value: unknown, shape: Shape, site: Site, onDeferred: OnDeferred): unknown {
  if (shape.kind === "free" && isRecord(value) && "__pulumiAsset" in value) return refuseAsset(site);
  if (shape.kind === "free") return inKeyOrder(replaceDeferred(value, (deferred) => deferred));
  if (value instanceof Deferred || isPending(value)) {
    if (shape.kind === "list" && !shape.whole && takesOutput(shape.item))
      return conform([value], shape, site, onDeferred);
    const taker = (shape.kind === "either" ? shape.options : [shape]).find(takesOutput);
    return onDeferred(value instanceof Deferred ? value : defer(value), taker, site);
  }
  switch (shape.kind) {
    case "text":
      if (typeof value === "number") return site.asWritten(value);
      return typeof value === "boolean" ? String(value) : value;
    case "integer":
    case "number":
      return typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
    case "flag":
      return typeof value === "string" && /^(true|false)$/i.test(value) ? /^true$/i.test(value) : value;
    case "choice":
      return (
        (typeof value === "string" && shape.values.find((word) => word.toLowerCase() === value.trim().toLowerCase())) ||
        value
      );
    case "list":
      if (!Array.isArray(value)) return [conform(value, shape.item, site, onDeferred)];
      return Array.from(value, (item, index) => conform(item, shape.item, site.at(index), onDeferred));
    case "map": {
      if (!isRecord(value)) return value;
      // YAML reads `chatbot:` as null, where the user means an entry with nothing set.
      const empty = shape.value.kind === "record" ? {} : null;
      const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
      return Object.fromEntries(
        entries.map(([key, entry]) => [
          (entry ?? empty) === null && site.at(key).lacksColon() ? "…" : withoutValue(key, entry),
          conform(entry ?? empty, shape.value, site.at(key), onDeferred),
        ]),
      );
    }
    case "record":
      return isRecord(value) ? conformRecord(value, shape, site, onDeferred) : value;
    case "either": {
      const option = optionFor(shape, value);
      return option ? conform(value, option, site, onDeferred) : value;
    }
  }
}

function refuseAsset(site: Site): object {
  site.error("is an asset, which is not read. Give the file's path as plain text.");
  site.report.explained.add(formatPath(site.path));
  return [];
}

function conformRecord(
  value: Record<string, unknown>,
  shape: RecordShape,
  site: Site,
  onDeferred: OnDeferred,
): unknown {
  const entries = new Map<string, unknown>();
  for (const [written, entry] of Object.entries(value)) {
    const key = declaredKey(written, shape, value);
    const field = Object.hasOwn(shape.fields, key) ? shape.fields[key] : undefined;
    if (entry === undefined || (field && entry === null && !restricts(field.shape))) continue;
    if (field) entries.set(key, entry === null ? null : conform(entry, field.shape, site.at(key), onDeferred));
    else entries.set(entry === null && mayEndSecret(key, shape) ? "…" : withoutValue(key, entry), null);
  }
  for (const [key, field] of Object.entries(shape.fields)) {
    if (field.default !== undefined && !entries.has(key)) entries.set(key, field.default);
  }
  const declared = Object.keys(shape.fields);
  // Other languages' keys arrive sorted, so the written order must not show in a policy.
  return Object.fromEntries([...entries].sort(([left], [right]) => declared.indexOf(left) - declared.indexOf(right)));
}

/** YAML reads `{apiKey:hunter2}` as one key. It will be refused by name, so what may be a secret is cut off. */
const withoutValue = (key: string, entry: unknown): string =>
  entry === null ? key.replace(/([:=\s]).+/s, "$1…") : key;

/** It also reads `{apiKey: abc,def}` as two keys. */
function mayEndSecret(key: string, { fields }: RecordShape): boolean {
  const holdsSecret = Object.values(fields).some(({ shape }) => shape.kind === "text" && shape.secret);
  return holdsSecret && closest(key, Object.keys(fields)) === undefined;
}

/** Languages hand maps over in different orders, and the order would show in what is sent. */
function inKeyOrder(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inKeyOrder);
  if (!isRecord(value)) return value;
  return Object.fromEntries(sortedEntries(value).map(([key, part]) => [key, inKeyOrder(part)]));
}

/** Python sends some keys in snake_case, and CloudFormation's style capitalises them. */
export function declaredKey(written: string, shape: RecordShape, siblings: Record<string, unknown>): string {
  if (Object.hasOwn(shape.fields, written)) return written;
  const camel = written.replace(/_([a-z0-9])/g, (_, letter: string) => letter.toUpperCase());
  const spellings = [camel.charAt(0).toLowerCase(), camel.charAt(0).toUpperCase()].map(
    (first) => first + camel.slice(1),
  );
  return spellings.find((key) => Object.hasOwn(shape.fields, key) && !Object.hasOwn(siblings, key)) ?? written;
}
