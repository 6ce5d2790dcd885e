import { DocumentError } from "../../document";
import { isRecord } from "../../later";
import { quote, suggest } from "../../suggest";
import { PRELUDE_TYPES } from "./prelude";

export type Traits = Record<string, unknown>;

/** A member, or a reference to a shape. */
export interface Member {
  target: string;
  traits?: Traits;
}

export interface Shape {
  type: string;
  traits?: Traits;
  mixins?: Member[];
  members?: Record<string, Member>;
  [property: string]: unknown;
}

/** Smithy's JSON AST. */
export interface Model {
  smithy: string;
  metadata?: Record<string, unknown>;
  shapes: Record<string, Shape>;
}

/** The properties of services, resources and operations that refer to shapes, and how many each takes. */
export const REFERENCES: ReadonlyMap<string, "one" | "list" | "map"> = new Map([
  ...["input", "output", "create", "put", "read", "update", "delete", "list"].map((key) => [key, "one"] as const),
  ...["operations", "collectionOperations", "resources", "errors"].map((key) => [key, "list"] as const),
  ...["identifiers", "properties"].map((key) => [key, "map"] as const),
]);

/** The members of lists and maps, which stand directly in their shape. */
export const FIXED_MEMBERS: readonly string[] = ["member", "key", "value"];

export const nameOf = (id: string): string => id.slice(id.indexOf("#") + 1);

export function membersOf(shape: Shape): Record<string, Member> {
  const fixed = FIXED_MEMBERS.filter((name) => shape[name] !== undefined);
  return shape.members ?? Object.fromEntries(fixed.map((name) => [name, shape[name] as Member]));
}

export function withMembers(shape: Shape, members: Record<string, Member>): Shape {
  if (shape.type === "list" || shape.type === "map") return { ...shape, ...members };
  return ["structure", "union", "enum", "intEnum"].includes(shape.type) ? { ...shape, members } : shape;
}

export function referencesOf(shape: Shape): Member[] {
  const bound = [...REFERENCES].flatMap(([key, count]) => {
    const value = shape[key];
    if (value === undefined) return [];
    return count === "map" && isRecord(value) ? Object.values(value) : value;
  });
  return [...Object.values(membersOf(shape)), ...(bound as Member[])];
}

export function shapeAt(model: Model, id: string): Shape {
  if (Object.hasOwn(model.shapes, id)) return model.shapes[id] as Shape;
  const type = id.startsWith("smithy.api#") ? PRELUDE_TYPES.get(nameOf(id)) : undefined;
  if (type) return { type };
  const known = [...Object.keys(model.shapes).map(nameOf), ...PRELUDE_TYPES.keys()].filter(
    (name) => name !== nameOf(id),
  );
  throw new DocumentError(
    `refers to ${quote(id)}, which it does not define; a model must be whole in one file. ${suggest(nameOf(id), known)}`,
  );
}

/** Checks that data is laid out as a JSON AST, as far as the rest of this folder relies on it. */
export function asModel(value: unknown): Model {
  if (!isRecord(value) || !isRecord(value.shapes) || value.smithy === undefined) {
    throw new DocumentError('is not a Smithy model. Give Smithy IDL, or a JSON AST with "smithy" and "shapes".');
  }
  if (!/^"?[12](\.0)?"?$/.test(JSON.stringify(value.smithy)))
    throw new DocumentError('has an unknown version. Set "smithy": "2.0".');
  for (const [id, shape] of Object.entries(value.shapes)) {
    if (!id.includes("#") || !isShape(shape)) {
      throw new DocumentError(`has a malformed shape, ${quote(id)}. Generate the JSON again with \`smithy ast\`.`);
    }
  }
  return { ...value, smithy: `${Number(value.smithy)}.0` } as Model;
}

const hasTraits = (value: Record<string, unknown>): boolean => value.traits === undefined || isRecord(value.traits);
const isMember = (value: unknown): boolean => isRecord(value) && typeof value.target === "string" && hasTraits(value);

function isShape(value: unknown): boolean {
  if (!isRecord(value) || typeof value.type !== "string" || !hasTraits(value)) return false;
  const { mixins = [], members = {} } = value;
  if (!Array.isArray(mixins) || !isRecord(members)) return false;
  return [...mixins, ...referencesOf(value as Shape)].every(isMember);
}
