import * as pulumi from "@pulumi/pulumi";
import type { Result, Tree } from "../tree";
import { type Problem, TreeError, isError } from "../tree/problems";

/** The errors in a component's arguments. Pulumi shows its message without a stack trace. */
export class InvalidTreeError extends pulumi.RunError {
  constructor(readonly problems: readonly Problem[]) {
    super(new TreeError(problems).message);
    // Once the program has returned, Pulumi prints the stack of any error.
    this.stack = this.message;
    // Pulumi would prefix the name of the resource's input that it was serialising, which is no key of the tree.
    const { message } = this;
    Object.defineProperty(this, "message", { get: () => message, set: () => undefined });
  }
}

/** @internal Returns the tree, or throws its errors before anything is registered. */
export function accept({ tree, problems }: Result): Tree {
  if (tree) return tree;
  throw new InvalidTreeError(problems.filter(isError));
}
