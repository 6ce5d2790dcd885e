import { getKeyOutput } from "@pulumi/aws/kms/getKey";
import * as pulumi from "@pulumi/pulumi";
import { type Later, defer } from "../tree/later";
import type { Context } from "./context";
import { inputs } from "./inputs";
import { answered } from "./lookups";

const isAlias = (key: string): boolean => /(^|:)alias\//.test(key);

/** The ARN of a key given by ARN or alias. AgentCore takes no alias, and neither does a grant's `Resource`. */
export function keyArnOf(key: Later<string>, context: Context): Later<string> {
  if (typeof key === "string" && !isAlias(key)) return key;
  return context.once(typeof key === "string" ? `key ${key}` : key, () => {
    const keyId = pulumi.output(inputs(key));
    // A preview knows the name of an alias that does not exist yet. Given the Output, the lookup waits for the alias.
    const lookUp = (): pulumi.Output<string> => answered(getKeyOutput({ keyId }, { parent: context.root.parent }).arn);
    return defer<string>(keyId.apply((known) => (isAlias(known) ? lookUp() : pulumi.output(known))));
  });
}
