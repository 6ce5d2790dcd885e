import type { PolicyResource } from "@pulumi/policy";
import { parseArn } from "../patterns";
import { type Kind, type Resource, kindOf, physicalNameOf } from "./resource";
import { Value } from "./value";

export type Identity = Resource | string;

type Declared = Pick<PolicyResource, "type" | "urn" | "name" | "props" | "provider">;

/** The physical name within an id, ARN or URI of a resource. */
function nameIn(reference: string, kind: Kind): string {
  if (kind === "object") return reference.replace(/^s3:\/\/[^/]*\//, "");
  if (kind === "function") return /(?:^|function:)([^:]+)(?::[^:]+)?$/.exec(reference)?.[1] ?? reference;
  const last = (reference.startsWith("arn:") ? parseArn(reference).resource : reference).split("/").at(-1) ?? "";
  return kind === "gateway" ? last.replace(/-[0-9a-z]{10}$/, "") : last;
}

/** A gateway's id has its name in lower case, and IAM ignores case. */
const keyOf = (kind: Kind, name: string): string => `${kind} ${name.toLowerCase()}`;

/**
 * The resources seen so far. Pulumi shows each one's inputs before it is created, and at the end all outputs and
 * dependencies. Rules judge the inputs: a role's outputs, for one, repeat policies that the program has since fixed.
 */
export class Stack {
  isComplete = false;
  private readonly byUrn = new Map<string, Resource>();
  private readonly byName = new Map<string, Set<Resource>>();
  private readonly derived = new Map<unknown, unknown>();

  register({ type, urn, name, props, provider }: Declared): Resource | undefined {
    const kind = kindOf(type);
    if (!kind || this.byUrn.has(urn)) return this.byUrn.get(urn);
    const values = { inputs: new Value(props), provider: new Value(provider?.props), outputs: new Value({}) };
    const resource: Resource = { kind, urn, name, ...values, sources: {} };
    this.byUrn.set(urn, resource);
    this.index(resource);
    return resource;
  }

  /** Adds outputs and dependencies. A resource that was only looked up has its outputs for inputs. */
  complete(resources: PolicyResource[]): void {
    if (this.isComplete) return;
    this.isComplete = true;
    for (const declared of resources) {
      const resource = this.register(declared);
      if (!resource) continue;
      resource.outputs = new Value(declared.props);
      for (const [input, sources] of Object.entries(declared.propertyDependencies)) {
        resource.sources[input] = sources.map(({ urn }) => urn);
      }
      this.index(resource);
    }
  }

  ofKinds(kinds: Kind[]): Resource[] {
    return [...this.byUrn.values()].filter(({ kind }) => kinds.includes(kind));
  }

  /** The resources of a kind that one of `from`'s inputs refers to: by name, or by dependency while it is unknown. */
  find(kind: Kind, from: Resource, reference: Value): Resource[] {
    const sources = (from.sources[reference.path[0] ?? ""] ?? []).flatMap((urn) => this.byUrn.get(urn) ?? []);
    if (reference.isUnknown) return sources.filter((source) => source.kind === kind);
    if (reference.knownText === undefined) return [];
    const named = [...(this.byName.get(keyOf(kind, nameIn(reference.knownText, kind))) ?? [])];
    // Names repeat across regions and accounts.
    const used = named.filter((resource) => sources.includes(resource));
    return used.length > 0 ? used : named;
  }

  /** Like `find`, but a resource from outside the stack is there too, as its name. */
  identify(kind: Kind, from: Resource, reference: Value): Identity[] {
    const found = this.find(kind, from, reference);
    return found.length === 0 && reference.knownText ? [keyOf(kind, nameIn(reference.knownText, kind))] : found;
  }

  /** A fact about the complete stack, worked out once. There is none before then. */
  whenComplete<Fact>(derive: (stack: Stack) => Fact): Fact | undefined {
    if (this.isComplete && !this.derived.has(derive)) this.derived.set(derive, derive(this));
    return this.derived.get(derive) as Fact | undefined;
  }

  private index(resource: Resource): void {
    const name = physicalNameOf(resource);
    if (name === undefined) return;
    const key = keyOf(resource.kind, name);
    this.byName.set(key, (this.byName.get(key) ?? new Set<Resource>()).add(resource));
  }
}
