/**
 * The vocabulary in which the tree is defined. The TypeScript types, the JSON Schema, the Pulumi schema and the
 * reference page are all generated from values built here.
 */
export type Shape =
  TextShape | NumberShape | FlagShape | ChoiceShape | ListShape | MapShape | RecordShape | EitherShape | FreeShape;

interface Leaf {
  /** The value decides which resources exist, or names a file, so it cannot be an Output. */
  plain?: boolean;
}

interface Bounded {
  min?: number;
  max?: number;
}

interface Restriction {
  /** Without it, more is allowed. So a key whose last item was deleted must not pass for an absent one. */
  restricts?: boolean;
}

export interface Format {
  pattern: RegExp;
  /** Completes "must be …". */
  expected: string;
}

export interface TextShape extends Leaf, Bounded {
  kind: "text";
  format?: Format;
  /** Kept encrypted in state, even when given as a plain string. */
  secret?: boolean;
}

export interface NumberShape extends Leaf, Bounded {
  kind: "integer" | "number";
}

export interface FlagShape extends Leaf {
  kind: "flag";
}

/** One of a few words, in any letter case. */
export interface ChoiceShape extends Leaf {
  kind: "choice";
  values: readonly string[];
}

/** A single item counts as a list of one. */
export interface ListShape extends Bounded, Restriction {
  kind: "list";
  item: Shape;
  /** The whole list may be one Output, as subnet ids often are. */
  whole?: boolean;
}

export interface MapShape extends Bounded, Restriction {
  kind: "map";
  value: Shape;
  key?: Format;
}

/** Keys that Pulumi's serialiser drops or crashes on. */
export const RESERVED_KEYS: readonly string[] = ["__proto__", "toString"];

export interface RecordShape {
  kind: "record";
  /** Names the generated types. */
  name: string;
  doc: string;
  fields: Fields;
}

/** A shorthand and its full form. No two options have the same JSON type. */
export interface EitherShape {
  kind: "either";
  options: readonly Shape[];
}

/** Data in someone else's format, such as a JSON Schema. Its keys are never touched. */
export interface FreeShape extends Restriction {
  kind: "free";
  /** Its type in TypeScript programs. */
  typescript: string;
}

export interface Field {
  shape: Shape;
  /** Purpose, limits, and what changing it replaces. */
  doc: string;
  required?: boolean;
  default?: string | number | boolean | readonly string[];
}

export type Fields = Readonly<Record<string, Field>>;

type Options<S> = Omit<S, "kind" | "values" | "item" | "value">;

export const text = (options?: Options<TextShape>): TextShape => ({ kind: "text", min: 1, ...options });
export const integer = (options?: Options<NumberShape>): NumberShape => ({ kind: "integer", ...options });
export const flag = (options?: Leaf): FlagShape => ({ kind: "flag", ...options });
export const choice = (values: readonly string[], options?: Leaf): ChoiceShape => ({
  kind: "choice",
  values,
  ...options,
});
export const list = (item: Shape, options?: Options<ListShape>): ListShape => ({ kind: "list", item, ...options });
export const map = (value: Shape, options?: Options<MapShape>): MapShape => ({ kind: "map", value, ...options });
export const record = (name: string, doc: string, fields: Fields): RecordShape => ({
  kind: "record",
  name,
  doc,
  fields,
});
export const either = (...options: Shape[]): EitherShape => ({ kind: "either", options });
export const free = (typescript: string, options?: Restriction): FreeShape => ({
  kind: "free",
  typescript,
  ...options,
});

export const optional = (shape: Shape, doc: string, fallback?: Field["default"]): Field => ({
  shape,
  doc,
  default: fallback,
});
export const required = (shape: Shape, doc: string): Field => ({ shape, doc, required: true });

export type JsonType = "string" | "integer" | "number" | "boolean" | "array" | "object";

const JSON_TYPES = {
  text: "string",
  choice: "string",
  integer: "integer",
  number: "number",
  flag: "boolean",
  list: "array",
  map: "object",
  record: "object",
} as const;

export function jsonTypeOf(shape: Shape): JsonType | undefined {
  return shape.kind === "either" || shape.kind === "free" ? undefined : JSON_TYPES[shape.kind];
}

/** Whether an Output may stand for a value of this shape. */
export function takesOutput(shape: Shape): boolean {
  if (shape.kind === "list") return shape.whole === true;
  return "plain" in shape ? !shape.plain : ["text", "integer", "number", "flag", "choice"].includes(shape.kind);
}

export const restricts = (shape: Shape): boolean => "restricts" in shape && shape.restricts === true;

/** What the accepted spellings of a key have in common. */
export const spelling = (key: string): string => key.replaceAll("_", "").toLowerCase();

/** The shapes directly inside a shape. */
export function partsOf(shape: Shape): readonly Shape[] {
  if (shape.kind === "record") return Object.values(shape.fields).map((field) => field.shape);
  if (shape.kind === "either") return shape.options;
  if (shape.kind === "list") return [shape.item];
  return shape.kind === "map" ? [shape.value] : [];
}

/** Every record that the roots lead to, each once, parents first. */
export function recordsIn(roots: readonly Shape[]): RecordShape[] {
  const shapes = new Set(roots);
  for (const shape of shapes) for (const part of partsOf(shape)) shapes.add(part);
  return [...shapes].filter((shape) => shape.kind === "record");
}
