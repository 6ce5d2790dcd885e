import type { Severity } from "@pulumi/policy";
import type { Kind, Resource } from "./view/resource";
import type { Stack } from "./view/stack";

export interface Rule {
  /** Users' config files refer to it, so it never changes. */
  name: string;
  /** What must hold, in one sentence. */
  description: string;
  fix: string;
  level: "mandatory" | "advisory";
  severity: Severity;
  /** The Security Hub control that it stands for. */
  control?: string;
  /** Each option is a list of strings. The value here describes it. */
  options?: Record<string, string>;
  kinds: Kind[];
  /** It reads other resources too, so it runs again once the whole stack is there. */
  linked?: true;
  /** Reading an unknown value ends the check as undecided, so what is likely to be known is read first. */
  check(resource: Resource, context: Context): void;
}

export interface Context {
  stack: Stack;
  options: Partial<Record<string, string[]>>;
  /** `fault` continues a sentence that names the resource. It quotes no value: secrets reach a pack unmarked. */
  fail(fault: string): void;
  /** Checks the items apart, so that one which is undecided does not hide a fault in the next. */
  each<Item>(items: Item[], check: (item: Item) => void): void;
}
