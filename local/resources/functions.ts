import type { Properties } from "../store";
import { sha256 } from "../values/hash";
import { secret } from "../values/wire";
import { arnOf, iamArn, partitionOf, uuidFrom } from "./arns";
import { CloudError, refuse } from "./errors";
import { registryOf } from "./images";
import { keyArnOf } from "./kms";
import { findByArn } from "./references";
import type { Context } from "./rules";
import { contentOf, findObject } from "./s3";
import { TYPES } from "./types";

type Arguments = Record<"name" | "keyId" | "bucket" | "key", string>;

/** An alias from outside the stack stands for a key of its own, the same one every time. */
function keyBehind(alias: string, context: Context): { id: string; arn: string } {
  const aliasArn = alias.startsWith("arn:") ? alias : arnOf(context.place, "kms", alias);
  const held = findByArn<{ targetKeyArn: string }>(context, TYPES.alias, aliasArn);
  return describeKey(held?.targetKeyArn ?? aliasArn.replace(/alias\/.*/, `key/${uuidFrom(sha256(aliasArn))}`));
}

const describeKey = (arn: string): { id: string; arn: string } => ({ id: arn.replace(/.*\//, ""), arn });

const FUNCTIONS: Record<string, (args: Arguments, context: Context) => Properties> = {
  "aws:index/getCallerIdentity:getCallerIdentity": (_, { place }) => ({
    id: place.account,
    accountId: place.account,
    arn: iamArn(place, "user/local"),
    userId: "AIDALOCAL",
  }),
  "aws:index/getRegion:getRegion": (_, { place: { region } }) => ({ id: region, name: region, region }),
  "aws:index/getPartition:getPartition"(_, { place: { region, partition } }) {
    const { dnsSuffix } = partitionOf(region);
    return { id: partition, partition, dnsSuffix, reverseDnsPrefix: dnsSuffix.split(".").reverse().join(".") };
  },
  "aws:kms/getAlias:getAlias"({ name }, context) {
    if (!name.startsWith("alias/")) refuse("ValidationException", 'The name of an alias must start with "alias/".');
    const key = keyBehind(name, context);
    const arn = arnOf(context.place, "kms", name);
    return { id: arn, arn, name, targetKeyId: key.id, targetKeyArn: key.arn };
  },
  "aws:kms/getKey:getKey"({ keyId }, context) {
    const key = keyId.includes("alias/") ? keyBehind(keyId, context) : describeKey(keyArnOf(context.place, keyId));
    return { ...key, keyId, enabled: true, keyState: "Enabled", keyManager: "CUSTOMER" };
  },
  "aws:ssm/getParameter:getParameter"({ name }, { store, place }) {
    const found = store.where(TYPES.parameter, "name", name).find(({ state }) => state.region === place.region);
    if (!found) refuse("ParameterNotFound", `The local cloud has no SSM parameter ${name}.`);
    const { arn, type, value, insecureValue } = found.state;
    return { id: name, name, arn, type, value: secret(value ?? insecureValue) };
  },
  "aws:s3/getObject:getObject"({ bucket, key }, { store }) {
    const object = findObject(store, bucket, key);
    if (!object) refuse("NoSuchKey", `The local cloud has no object s3://${bucket}/${key}.`);
    const content = contentOf(object);
    const { contentType } = object;
    return { id: `${bucket}/${key}`, bucket, key, contentType, contentLength: content.length, body: String(content) };
  },
  "aws:ecr/getAuthorizationToken:getAuthorizationToken": (_, { place }) => ({
    id: place.region,
    userName: "AWS",
    password: secret("local"),
    authorizationToken: secret(btoa("AWS:local")),
    proxyEndpoint: `https://${registryOf(place)}`,
  }),
  "aws-native:index:getRegion": (_, { place }) => ({ region: place.region }),
  "aws-native:index:getAccountId": (_, { place }) => ({ accountId: place.account }),
};

export const FUNCTION_TOKENS: string[] = Object.keys(FUNCTIONS);

export function callFunction(token: string, args: Properties, context: Context): Properties {
  const answer = FUNCTIONS[token];
  if (!answer) {
    const known = FUNCTION_TOKENS.map((it) => it.replace(/:index|\/\w+/g, "").replaceAll(":", "."));
    throw new CloudError(`The local cloud cannot answer the function ${token}. It answers ${known.join(", ")}.`);
  }
  return answer(args as Arguments, context);
}
