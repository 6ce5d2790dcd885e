import type { Place, Properties, Store } from "../store";
import type { Fields } from "./fields";

/** What a rule may know of the cloud. */
export interface Context {
  store: Store;
  /** Where the resource is. */
  place: Place;
  /** The ARNs of everything that this cloud has ever deleted. */
  deleted: ReadonlySet<string>;
}

export interface Creation extends Context {
  logicalName: string;
  /** Forty hexadecimal digits for ids. They are the same in every fresh cloud, and differ after a replacement. */
  entropy: string;
}

/** Resources of another type that point at this one. */
export interface Dependents {
  type: string;
  /** Their property that points here. */
  property: string;
  /** What that property holds. Default: this resource's id. */
  value?: string;
  /** AWS's refusal to delete this resource while they exist. Without one, they are deleted along with it. */
  refusal?: string;
}

/** How AWS and its Pulumi provider treat one type of resource. */
export interface Rules<State = Properties> {
  type: string;
  /** The resource belongs to no region. */
  global?: boolean;
  /** The property that names the resource. It is auto-named when left out, and changing it replaces the resource. */
  naming?: {
    property: string;
    /** The name can change in place. */
    updatable?: boolean;
    /** What an automatic name starts with. */
    prefix?: string;
    /** The property that holds the parent in which the name is unique. Default: the region, or the account. */
    within?: string;
    /** The error code for a name that is taken. Without one, a create overwrites the resource of the same id. */
    conflict?: string;
  };
  required?: string[];
  /** What can be checked without asking AWS, and so already in a preview. */
  fields?: Fields;
  defaults?: Properties;
  /** The other properties whose change replaces the resource, or a function that finds those that do. */
  createOnly?: string[] | ((before: State, after: State) => string[]);
  /** The id and the outputs that never change. It also runs in previews, where any input may be unknown. */
  identify(state: State, creation: Creation): { id: string } & Properties;
  /** The outputs that are worked out again on every write. It also runs in previews. */
  derive?(state: State, context: Context, previous?: State): Properties;
  /** Throws what the service would answer to this create or update. */
  verify?(state: State, context: Context, previous?: State): void;
  dependents?(state: State): Dependents[];
  /** What AWS is known to answer to this create while a new role or policy is still spreading through IAM. */
  iamRaces?(state: State): string[];
}

/** Lets each rule set see its own state's type, while the cloud treats them all alike. */
export function rules<State>(definition: Rules<State & { id: string }>): Rules {
  return definition as unknown as Rules;
}

/** The `createOnly` of a resource that AWS cannot update. */
export function everythingButTags(before: object, after: object): string[] {
  return Object.keys({ ...before, ...after }).filter((property) => property !== "tags" && property !== "timeouts");
}
