/** A resource's properties in the shape of `@pulumi/aws`, with secrets in the clear and assets as `{ file }`. */
export type Properties = Record<string, unknown>;

/** Where the local cloud pretends to be. */
export interface Place {
  partition: string;
  region: string;
  account: string;
}

/** The origin in every URL that the local cloud hands out. It is fixed, so that a port never changes a stack. */
export const LOCAL_ORIGIN = "http://127.0.0.1:7878";

export interface StoredResource<State = Properties> {
  /** The Pulumi type token, such as `aws:iam/role:Role`. */
  type: string;
  id: string;
  /** The logical name in the program. */
  name: string;
  /** The inputs as they were received. */
  inputs: Properties;
  /** The inputs that were, or held, a secret. */
  secretInputs?: string[];
  /** The inputs together with what AWS computes, such as ARNs. */
  state: State;
}

/** The resources of one type by the value of one property, then by id. */
type Index = Map<unknown, Map<string, StoredResource>>;

function addTo(index: Index, property: string, resource: StoredResource): void {
  const value = resource.state[property];
  index.set(value, (index.get(value) ?? new Map<string, StoredResource>()).set(resource.id, resource));
}

/** Everything that exists in the local cloud. The control plane writes it and the data plane reads it. */
export class Store {
  /** Grows with every write, so that readers can cache what they derive. */
  revision = 0;
  private readonly byType = new Map<string, Map<string, StoredResource>>();
  private readonly indexes = new Map<string, Map<string, Index>>();

  constructor(readonly place: Place) {}

  get<State = Properties>(type: string, id: string): StoredResource<State> | undefined {
    return this.byType.get(type)?.get(id) as StoredResource<State> | undefined;
  }

  ofType<State = Properties>(type: string): StoredResource<State>[] {
    return [...(this.byType.get(type)?.values() ?? [])] as StoredResource<State>[];
  }

  /** The resources of a type whose state has this value. Only the first call for a property scans. */
  where<State = Properties>(type: string, property: string, value: string): StoredResource<State>[] {
    return [...(this.indexOf(type, property).get(value)?.values() ?? [])] as StoredResource<State>[];
  }

  all(): StoredResource[] {
    return [...this.byType.keys()].flatMap((type) => this.ofType(type));
  }

  put(resource: StoredResource): void {
    this.unindex(resource.type, resource.id);
    const resources = this.byType.get(resource.type) ?? new Map<string, StoredResource>();
    this.byType.set(resource.type, resources.set(resource.id, resource));
    this.indexes.get(resource.type)?.forEach((index, property) => addTo(index, property, resource));
    this.revision++;
  }

  remove(type: string, id: string): void {
    this.unindex(type, id);
    this.byType.get(type)?.delete(id);
    this.revision++;
  }

  private indexOf(type: string, property: string): Index {
    const indexes = this.indexes.get(type) ?? new Map<string, Index>();
    let index = indexes.get(property);
    if (!index) {
      index = new Map();
      for (const resource of this.ofType(type)) addTo(index, property, resource);
      this.indexes.set(type, indexes.set(property, index));
    }
    return index;
  }

  private unindex(type: string, id: string): void {
    const resource = this.get(type, id);
    if (resource) this.indexes.get(type)?.forEach((index, property) => index.get(resource.state[property])?.delete(id));
  }
}
