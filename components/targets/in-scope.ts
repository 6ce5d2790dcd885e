import { Deferred, type Later, defer, gather, whenKnown } from "../../tree/later";
import type { Owner } from "../context";
import type { Resource } from "../iam/statements";
import type { Scope, ScopedArn } from "../scope";

/** An ARN that is built from a value. A first preview knows it whenever it knows the value. */
export function inScope(value: Later<string>, owner: Owner, build: (known: string) => ScopedArn): Resource {
  if (!(value instanceof Deferred)) return build(value);
  const parts = gather({ known: value, scope: defer<Scope>(owner.context.scope) });
  return whenKnown(parts, ({ known, scope }) => build(known)(scope));
}
