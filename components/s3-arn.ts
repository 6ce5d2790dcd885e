import * as pulumi from "@pulumi/pulumi";
import { type Later, defer } from "../tree/later";
import type { Context } from "./context";
import type { Resource } from "./iam/statements";
import { inputs } from "./inputs";
import type { Scope } from "./scope";

/** The ARN of a user's `bucket` or `bucket/key`, for a grant. */
export function s3Arn(location: Later<string>, context: Context): Resource {
  const arnOf = (known: string, { partition }: Scope): string => `arn:${partition}:s3:::${known}`;
  if (typeof location === "string") return (scope) => arnOf(location, scope);
  return defer(pulumi.all([inputs(location), context.scope]).apply(([known, scope]) => arnOf(known, scope)));
}
