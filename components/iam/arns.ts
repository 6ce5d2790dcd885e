import { Deferred, type Later, defer, gather, whenKnown } from "../../tree/later";
import type { Context } from "../context";
import type { Scope, ScopedArn } from "../scope";

/** An ARN that is built from a value. A first preview knows it whenever it knows the value. */
export function inScope<Arn>(
  value: Later<string>,
  context: Context,
  build: (known: string) => (scope: Scope) => Arn,
): Deferred<Arn> | ((scope: Scope) => Arn) {
  if (!(value instanceof Deferred)) return build(value);
  const parts = gather({ known: value, scope: defer<Scope>(context.scope) });
  return whenKnown(parts, ({ known, scope }) => build(known)(scope)) as Deferred<Arn>;
}

/** The ARN of a user's `bucket` or `bucket/key`, followed by a pattern if one is given. */
export function s3Arn(location: Later<string>, context: Context, pattern = ""): Deferred<string> | ScopedArn {
  // These three have a meaning in a policy, and this is how one writes them as themselves.
  const literal = (text: string): string => text.replace(/[*?$]/g, (character) => `\${${character}}`);
  return inScope(location, context, (known) => (scope) => `arn:${scope.partition}:s3:::${literal(known)}${pattern}`);
}
