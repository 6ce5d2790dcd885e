import { isDeepStrictEqual } from "node:util";
import { DocumentError } from "../../document";
import { MAX_DEPTH } from "../../limits";
import { quote } from "../../suggest";
import { type Member, type Model, type Shape, type Traits, membersOf, shapeAt, withMembers } from "./model";

const MIXIN = "smithy.api#mixin";
const MAX_INHERITED_CHARACTERS = 20 * 2 ** 20;

/** The target of a member written as `$name`, until a mixin or a resource supplies it. */
export const ELIDED = "";

/** Adds a trait as Smithy does: lists are joined, and other values must agree. */
export function addTrait(traits: Traits, id: string, value: unknown, line?: number): void {
  const present = Object.hasOwn(traits, id) ? traits[id] : undefined;
  if (Array.isArray(present) && Array.isArray(value)) traits[id] = [...present, ...value];
  else if (present === undefined || isDeepStrictEqual(present, value)) traits[id] = value;
  else throw new DocumentError(`gives ${quote(id)} two different values. Keep one.`, line);
}

/**
 * Copies mixins and `apply` entries into the shapes that they describe, as `smithy ast --flatten` does.
 * `applied` holds further traits, and `lines` the place in the IDL, by the id of a shape or member.
 */
export function flatten(model: Model, applied: Map<string, Traits> = new Map(), lines?: Map<string, number>): Model {
  const flat = new Map<string, Shape>();
  const entries = Object.entries(model.shapes);
  const pending = new Map(applied);
  for (const [id, shape] of entries) if (shape.type === "apply") pending.set(id, shape.traits ?? {});
  let inherited = 0;

  function traitsOf(id: string, fromMixins: Traits | undefined, own: Traits | undefined): { traits?: Traits } {
    const local = { ...own };
    for (const [trait, value] of Object.entries(pending.get(id) ?? {})) addTrait(local, trait, value);
    pending.delete(id);
    const traits = { ...fromMixins, ...local };
    return Object.keys(traits).length > 0 ? { traits } : {};
  }

  function resolve(id: string, depth: number): Shape {
    const known = flat.get(id);
    if (known) return known;
    if (depth > MAX_DEPTH) throw new DocumentError(`has mixins that include themselves, at ${quote(id)}. Remove one.`);
    const { mixins = [], traits, ...own } = shapeAt(model, id);
    const parents = mixins.map(({ target }) => resolve(target, depth + 1));
    if (parents.some((parent) => !parent.traits?.[MIXIN] || parent.type !== own.type)) {
      throw new DocumentError(`mixes into ${quote(id)} a shape that is no ${own.type} with @mixin. Add the trait.`);
    }
    const members = new Map<string, Member>();
    for (const parent of parents) {
      inherited += JSON.stringify(parent).length;
      if (inherited > MAX_INHERITED_CHARACTERS)
        throw new DocumentError("is too large once its mixins are copied. Split it.");
    }
    for (const [name, member] of [...parents, own].flatMap((shape) => Object.entries(membersOf(shape)))) {
      members.set(name, mergeMember(`${id}$${name}`, members.get(name), member));
    }
    const ownMembers = membersOf(own);
    for (const [name, member] of members) {
      const fromOwn = Object.hasOwn(ownMembers, name) ? ownMembers[name]?.traits : undefined;
      members.set(name, { target: member.target, ...traitsOf(`${id}$${name}`, member.traits, fromOwn) });
    }
    const shape = {
      ...withMembers([...parents, own].reduce(mergeProperties), Object.fromEntries(members)),
      ...traitsOf(id, Object.assign({}, ...parents.map(inheritableTraits)), traits),
    };
    flat.set(id, shape);
    return shape;
  }

  function resolveWithLine(id: string): Shape {
    try {
      return resolve(id, 0);
    } catch (error) {
      throw error instanceof DocumentError ? new DocumentError(error.message, lines?.get(id)) : error;
    }
  }

  const shapes = entries
    .filter(([, shape]) => shape.type !== "apply")
    .map(([id]) => [id, resolveWithLine(id)] as const);
  for (const id of pending.keys()) {
    throw new DocumentError(
      `applies traits to ${quote(id)}, which it does not define. Check the name.`,
      lines?.get(id),
    );
  }
  return { ...model, shapes: Object.fromEntries(shapes.filter(([, shape]) => !shape.traits?.[MIXIN])) };
}

function mergeMember(id: string, earlier: Member | undefined, later: Member): Member {
  const target = later.target === ELIDED ? earlier?.target : later.target;
  if (target === undefined) {
    throw new DocumentError(`leaves out the type of ${quote(id)}, which no mixin or resource gives. Write the type.`);
  }
  if (earlier && earlier.target !== target) throw new DocumentError(`gives ${quote(id)} two types. Keep one.`);
  return { target, traits: { ...earlier?.traits, ...later.traits } };
}

function inheritableTraits({ traits = {} }: Shape): Traits {
  const { localTraits } = Object(traits[MIXIN]) as { localTraits?: unknown };
  const local = new Set([MIXIN, localTraits].flat());
  return Object.fromEntries(Object.entries(traits).filter(([id]) => !local.has(id)));
}

/** Services, resources and operations add their bindings to those of their mixins. */
function mergeProperties(earlier: Shape, later: Shape): Shape {
  const merged = { ...earlier, ...later };
  delete merged.traits;
  for (const key of ["operations", "resources", "errors"]) {
    const bound = [earlier[key] ?? [], later[key] ?? []].flat() as Member[];
    if (bound.length > 0) merged[key] = [...new Map(bound.map((member) => [member.target, member])).values()];
  }
  if (earlier.rename && later.rename) merged.rename = { ...earlier.rename, ...later.rename };
  return merged;
}
