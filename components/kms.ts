import { getKeyOutput } from "@pulumi/aws/kms/getKey";
import * as pulumi from "@pulumi/pulumi";
import { type Later, defer } from "../tree/later";
import type { Context } from "./context";
import { inputs } from "./inputs";

const isAlias = (key: string): boolean => /(^|:)alias\//.test(key);

/** The ARN of a key given by ARN or alias. AgentCore takes no alias, and neither does a grant's `Resource`. */
export function keyArnOf(key: Later<string>, context: Context): Later<string> {
  if (typeof key === "string" && !isAlias(key)) return key;
  const lookUp = (keyId: string): pulumi.Output<string> =>
    context.once(`key ${keyId}`, () => getKeyOutput({ keyId }, { parent: context.root.parent }).arn);
  return defer(pulumi.output(inputs(key)).apply((known) => (isAlias(known) ? lookUp(known) : pulumi.output(known))));
}
