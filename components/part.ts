import type * as pulumi from "@pulumi/pulumi";
import type { Result, Tree } from "../tree";
import { Context, type Owner } from "./context";
import { accept } from "./errors";

/** What a `Gateway` or `Agent` is built from: its entry of a valid tree, and how to name its children. */
export class Part<Spec> {
  private constructor(
    readonly spec: Spec,
    readonly ownerFor: (component: pulumi.ComponentResource) => Owner,
  ) {}

  /** An entry of a larger tree. */
  static of<Spec>(spec: Spec, owner: Owner): Part<Spec> {
    return new Part(spec, (component) => owner.under(component));
  }

  /** The only entry of its own tree. */
  static alone<Spec>(type: string, name: string, result: Result, entries: (tree: Tree) => Spec[]): Part<Spec> {
    const [spec] = entries(accept(result));
    return new Part(spec as Spec, (component) => new Context(component, type, name, result).root);
  }
}
