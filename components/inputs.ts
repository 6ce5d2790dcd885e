import * as pulumi from "@pulumi/pulumi";
import { type Deferred, type Settled, holdsDeferred, replaceDeferred } from "../tree/later";
import { TreeError } from "../tree/problems";
import { InvalidTreeError } from "./errors";

/** `T` with an Output for each deferred value in it. */
export type Inputs<T> =
  T extends Deferred<infer Value>
    ? pulumi.Output<Settled<Value>>
    : T extends pulumi.OutputInstance<unknown> | ((...args: never[]) => unknown)
      ? T
      : T extends object
        ? { [Key in keyof T]: Inputs<T[Key]> }
        : T;

/** Hands part of a tree to Pulumi. Each deferred leaf becomes an Output of its own, so the rest stays known. */
export function inputs<T>(value: T): Inputs<T> {
  if (!holdsDeferred(value)) return value as Inputs<T>;
  return replaceDeferred(value, ({ sources, settle }) =>
    pulumi.all([...sources]).apply((values) => {
      try {
        return settle(values);
      } catch (error) {
        throw error instanceof TreeError ? new InvalidTreeError(error.problems) : error;
      }
    }),
  ) as Inputs<T>;
}

/** An Output's value, or nothing if a preview does not know it. Unlike `apply`, what follows always runs. */
export async function peek<T>(output: pulumi.Output<T>): Promise<T | undefined> {
  let known: T | undefined;
  // `isSecret` is the public promise that settles whether or not the value is known.
  await pulumi.isSecret(output.apply((value) => void (known = value)));
  return known;
}

/** Makes the Output that holds it unknown. */
export const UNKNOWN = pulumi.unknown as never;

/** Part of a provider's answer. One whose own settings a preview does not know yet answers with no fields at all. */
export function answered(field: pulumi.Input<string | undefined>): pulumi.Output<string> {
  return pulumi.output(field).apply((value) => value ?? UNKNOWN);
}

/** Leaves an empty map out: AWS reads it back as absent, which would show as a change on every preview. */
export function unlessEmpty<T extends object>(map: T): T | undefined {
  return Object.keys(map).length > 0 ? map : undefined;
}
