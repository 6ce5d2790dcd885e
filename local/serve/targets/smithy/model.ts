export type Traits = Record<string, unknown>;

export interface Member {
  target: string;
  traits?: Traits;
}

/** A shape of Smithy's JSON AST. */
export interface Shape {
  type: string;
  traits?: Traits;
  mixins?: Member[];
  members?: Record<string, Member>;
  member?: Member;
  value?: Member;
  input?: Member;
  operations?: Member[];
  collectionOperations?: Member[];
  resources?: Member[];
}

const LIFECYCLE = ["create", "put", "read", "update", "delete", "list"];

export const nameOf = (id: string): string => id.slice(id.indexOf("#") + 1);

export class Model {
  constructor(private readonly shapes: Record<string, Shape>) {}

  /** The id of the first service that speaks restJson1. */
  get serviceId(): string | undefined {
    return Object.keys(this.shapes).find(
      (id) => this.shapes[id]?.type === "service" && this.shapes[id].traits?.["aws.protocols#restJson1"],
    );
  }

  /** A shape with what its mixins give it. */
  shape(id: string): Shape {
    const own = this.shapes[id] ?? preludeShape(id);
    const mixins = (own.mixins ?? []).map(({ target }) => this.shape(target));
    const merged = [...mixins, own].reduce((all, each) => ({
      ...all,
      ...each,
      traits: { ...all.traits, ...each.traits },
      members: { ...all.members, ...each.members },
    }));
    const members = Object.entries(merged.members ?? {}).map(([name, { target, traits }]) => [
      name,
      { target, traits: { ...traits, ...this.shapes[`${id}$${name}`]?.traits } },
    ]);
    return { ...merged, members: Object.fromEntries(members) as Shape["members"] };
  }

  /** The operations of a service or resource, with those of the resources within it. */
  operationIds(id: string): string[] {
    const shape = this.shape(id);
    const { operations = [], collectionOperations = [], resources = [] } = shape;
    const lifecycle = Object.entries(shape).flatMap(([key, value]) =>
      LIFECYCLE.includes(key) ? [value as Member] : [],
    );
    return [
      ...[...operations, ...lifecycle, ...collectionOperations].map(({ target }) => target),
      ...resources.flatMap(({ target }) => this.operationIds(target)),
    ];
  }
}

function preludeShape(id: string): Shape {
  const name = /^smithy\.api#(?:Primitive)?(\w+)$/.exec(id)?.[1];
  if (!name) throw new Error(`The Smithy model lacks the shape ${id}.`);
  return { type: name === "Unit" ? "structure" : name.replace(/^./, (letter) => letter.toLowerCase()) };
}
