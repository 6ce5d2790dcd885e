import { inspect } from "node:util";
import fc from "fast-check";
import { isRecord } from "../../dist/tree/later.js";

const ODD_KEYS = ["__proto__", "constructor", "toString", "length", "", "a b", "0", "$ref", "a/b~c", "é", "_", "-"];

const KINDS = ["plausible", "junk", "remove", "repeat", "wrap"];

const JUNK = [
  ...[null, true, false, 0, -1, 1, 1.5, 1e21, [], [[]], [null], {}, { $ref: "#" }],
  ...[...ODD_KEYS, " ", "*", "!", "two\nlines", "nul\0", "😀", "\ud800", "${", "arn:", "..", "x".repeat(5000)],
];

const isContainer = (value) => Array.isArray(value) || isRecord(value);

/** Unlike `=`, this also makes a key of `__proto__`. */
const put = (container, key, value) =>
  Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });

export function copy(value) {
  if (Array.isArray(value)) return value.map(copy);
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copy(part)]));
}

function partOf(shape, key, value) {
  const part = shape?.fields?.[key]?.shape ?? shape?.item ?? shape?.value;
  const kinds = Array.isArray(value) ? ["list"] : isContainer(value) ? ["record", "map"] : [];
  return part?.options?.find(({ kind }) => kinds.includes(kind)) ?? part;
}

/** Every place that holds a value or, by the definition's `shape`, could. */
export function placesIn(container, shape, path = []) {
  if (!isContainer(container)) return [];
  const keys = new Set([
    ...Object.keys(container),
    ...(Array.isArray(container) ? [] : Object.keys(shape?.fields ?? {})),
  ]);
  return [...keys].flatMap((key) => {
    const value = Object.hasOwn(container, key) ? container[key] : undefined;
    const place = { container, key, value, shape: partOf(shape, key, value), path: [...path, key] };
    return [place, ...placesIn(value, place.shape, place.path)];
  });
}

/** Values at the edges of what a shape allows, which get past validation to the code behind it. */
function edgesOf(shape, value) {
  const text = typeof value === "string" ? value : "a";
  switch (shape?.kind) {
    case "text":
      return [...ODD_KEYS, ` ${text}`, `${text}\n`, `${text}é`, `${text}*`, text.padEnd(shape.max ?? 3000, "a")];
    case "integer":
    case "number":
      return [shape.min ?? -1e21, shape.max ?? 1e21];
    case "flag":
      return [true, false];
    case "choice":
      return shape.values;
    case "either":
      return shape.options.flatMap((option) => edgesOf(option, value));
    case "list":
      return [[], ...edgesOf(shape.item).map((item) => [item])];
    case "map":
      return [{}, ...ODD_KEYS.map((key) => ({ [key]: edgesOf(shape.value)[1] })), { a: "" }];
    default:
      return [{}];
  }
}

/** Changes of one kind that can be made at a place, each as `[what it does, how]`. */
function changesAt({ container, key, value, shape, path }, places, wrap, kind) {
  const at = path.join(".");
  const set = (next) => [`${at} = ${inspect(next).slice(0, 80)}`, () => put(container, key, copy(next))];
  if (value === undefined || kind === "plausible") {
    const alike = places.filter((other) => other.key === key && other.value !== undefined);
    return [...edgesOf(shape, value), ...alike.slice(0, 8).map((other) => other.value)].map(set);
  }
  const isList = Array.isArray(container);
  if (kind === "remove")
    return [[`remove ${at}`, () => (isList ? container.splice(key, 1) : Reflect.deleteProperty(container, key))]];
  if (kind === "wrap" && wrap) return [[`wrap ${at}`, () => put(container, key, wrap(value))]];
  if (kind !== "repeat") return JUNK.map(set);
  if (isList) return [[`repeat ${at}`, () => container.push(copy(value))]];
  return ODD_KEYS.map((odd) => [`copy ${at} to "${odd}"`, () => put(container, odd, copy(value))]);
}

/**
 * Tries seeded changes one after another, and keeps those after which `accepts` is true. Gives the data that results,
 * with the changes that made it.
 */
export function mutate(original, accepts, { seed, tries, shape, wrap }) {
  const choice = fc.noBias(fc.nat());
  let data = original;
  const changes = [];
  for (const [where, kind, what] of fc.sample(fc.tuple(choice, fc.constantFrom(...KINDS), choice), {
    seed,
    numRuns: tries,
  })) {
    const candidate = copy(data);
    const places = placesIn(candidate, shape);
    if (places.length === 0) break;
    const possible = changesAt(places[where % places.length], places, wrap, kind);
    const [name, apply] = possible[what % possible.length];
    apply();
    try {
      if (!accepts(candidate)) continue;
    } catch (cause) {
      throw new Error(`after ${[...changes, name].join("; ")}`, { cause });
    }
    data = candidate;
    changes.push(name);
  }
  return { data, changes };
}

/** Copies of a text with a few stretches removed, repeated, or replaced by one of `tokens`. */
export function garbled(original, tokens) {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(12), fc.constantFrom("", "$&$&", ...tokens));
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((text, [where, length, token]) => {
      const start = where % (text.length + 1);
      return (
        text.slice(0, start) + text.slice(start, start + length).replace(/^.*$/s, token) + text.slice(start + length)
      );
    }, original),
  );
}
