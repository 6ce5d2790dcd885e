import * as pulumi from "@pulumi/pulumi";
import type { Result, Tree } from "../tree";
import { formatProblem } from "../tree/problems";
import type { Settings } from "../tree/reading";
import { claimName } from "./claim-name";
import { accept } from "./errors";
import { peek } from "./inputs";
import { type NameRule, physicalName } from "./names";
import { scopeOf } from "./provider-scope";
import { retryHooks } from "./retry";
import type { Scope } from "./scope";

/** What the resources under one `Ai`, or one `Gateway` or `Agent` that stands alone, have in common. */
export class Context {
  readonly tree: Tree;
  readonly settings: Settings;
  readonly scope: pulumi.Output<Scope>;
  readonly hooks: pulumi.ResourceHookBinding | undefined;
  /** Nothing is created before the region that a file names is known to be the right one. */
  readonly regionChecked: Promise<[]> | undefined;
  /** The component itself, as the parent of what its parts share. */
  readonly root: Owner;
  private readonly created = new Map<unknown, unknown>();

  constructor(component: pulumi.ComponentResource, type: string, name: string, result: Result) {
    claimName(type, name);
    this.tree = accept(result);
    this.settings = this.tree.settings;
    const namedRegion = this.tree.service?.region;
    this.scope = scopeOf(component, namedRegion);
    this.regionChecked = namedRegion && peek(this.scope).then(() => []);
    this.hooks = retryHooks(`${type}:${name}:retry`);
    this.root = new Owner(this, component, name, [name], [type]);
    for (const warning of result.problems) void pulumi.log.warn(formatProblem(warning), component);
  }

  /** Creates what `key` stands for on first use, so that parts can name each other in any order. */
  once<T>(key: unknown, create: () => T): T {
    if (!this.created.has(key)) this.created.set(key, create());
    return this.created.get(key) as T;
  }

  /** Creates each entry of a section, and returns them under their keys. */
  byKey<Spec extends { key: string }, Created>(
    specs: Spec[],
    create: (spec: Spec, context: Context) => Created,
  ): Record<string, Created> {
    return Object.fromEntries(specs.map((spec) => [spec.key, create(spec, this)]));
  }
}

export type Dependency = pulumi.Resource | Promise<Dependency[]>;
export type Dependencies = Dependency[] | Promise<Dependency[]>;

export interface ChildOptions extends Omit<pulumi.CustomResourceOptions, "dependsOn"> {
  dependsOn?: Dependencies;
}

/** One entry of the tree, as the source of its resources' names and parent. */
export class Owner {
  constructor(
    readonly context: Context,
    readonly parent: pulumi.Resource,
    /** The logical name, such as `shop.gateway.default`. Keys hold no dot, so two never meet. */
    readonly name: string,
    /** The parts that show in physical names. */
    private readonly words: readonly string[],
    /** The parts that only go into their hash. */
    private readonly kinds: readonly string[],
  ) {}

  /** The owner for an entry, such as `("function", "pricing")`. */
  entry(kind: string, key: string): Owner {
    return new Owner(
      this.context,
      this.parent,
      `${this.name}.${kind}.${key}`,
      [...this.words, key],
      [...this.kinds, kind],
    );
  }

  /** The same names, for the children of a component. */
  under(parent: pulumi.Resource): Owner {
    return new Owner(this.context, parent, this.name, this.words, this.kinds);
  }

  /** A name that no other stack, component or entry gets. Settings that AWS cannot change go in `version`. */
  physicalName(rule: NameRule, version: unknown = null): string {
    return physicalName(rule, [pulumi.getProject(), pulumi.getStack(), ...this.words], [this.kinds, version]);
  }

  options({ dependsOn = [], ...more }: ChildOptions = {}): pulumi.CustomResourceOptions {
    const { hooks, regionChecked = [] } = this.context;
    // Promises go inside an array, which Pulumi flattens. It would turn a bare one into an Output, and it walks all
    // that an Output holds: from a resource, that is the whole stack.
    const flat = [regionChecked, dependsOn].flat() as pulumi.Input<pulumi.Resource>[];
    return { parent: this.parent, hooks, dependsOn: flat, ...more };
  }
}
