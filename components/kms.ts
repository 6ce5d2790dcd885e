import { getKey, getKeyOutput } from "@pulumi/aws/kms/getKey";
import * as pulumi from "@pulumi/pulumi";
import { type Later, defer } from "../tree/later";
import type { Context } from "./context";
import { InvalidTreeError } from "./errors";
import { answered, inputs } from "./inputs";

const isAlias = (key: string): boolean => /(^|:)alias\//.test(key);

/** The ARN of a key given by ARN or alias. AgentCore takes no alias, and neither does a grant's `Resource`. */
export function keyArnOf(key: Later<string>, context: Context): Later<string> {
  const { parent } = context.root;
  if (typeof key === "string") {
    return isAlias(key) ? context.once(`key ${key}`, () => defer<string>(answered(findKey(key, parent)))) : key;
  }
  return context.once(key, () => {
    const keyId = inputs(key);
    // A preview knows the name of an alias that does not exist yet. Given the Output, the lookup waits for the alias.
    const lookUp = (): pulumi.Output<string> => answered(getKeyOutput({ keyId }, { parent }).arn);
    return defer<string>(keyId.apply((known) => (isAlias(known) ? lookUp() : pulumi.output(known))));
  });
}

async function findKey(alias: string, parent: pulumi.Resource): Promise<string | undefined> {
  try {
    return (await getKey({ keyId: alias }, { parent })).arn;
  } catch (error) {
    const message =
      `cannot look up the KMS key ${alias}. Check its name and region; if this stack creates it, pass the ` +
      `alias's name output. ${(error as Error).message}`;
    throw new InvalidTreeError([{ severity: "error", path: "", line: null, message }]);
  }
}
