import type { Place } from "../store";
import { arnOf, uuidFrom } from "./arns";
import { refuse } from "./errors";
import { between, matches, size, TAGS } from "./fields";
import { verifyPolicy } from "./iam";
import { isGone } from "./references";
import { type Context, type Rules, rules } from "./rules";
import { TYPES } from "./types";

export function keyArnOf(place: Place, idOrArn: string): string {
  return idOrArn.startsWith("arn:") ? idOrArn : arnOf(place, "kms", `key/${idOrArn}`);
}

export function verifyKey(context: Context, arn: string): void {
  if (isGone(context, TYPES.key, arn)) refuse("KMSInvalidStateException", `${arn} is pending deletion.`);
}

const key = rules<{ policy?: string }>({
  type: TYPES.key,
  fields: { description: size(0, 8192), deletionWindowInDays: between(7, 30), ...TAGS },
  defaults: { keyUsage: "ENCRYPT_DECRYPT", customerMasterKeySpec: "SYMMETRIC_DEFAULT", isEnabled: true },
  createOnly: ["keyUsage", "customerMasterKeySpec", "multiRegion"],
  identify(_, { place, entropy }) {
    const id = uuidFrom(entropy);
    return { id, keyId: id, arn: keyArnOf(place, id) };
  },
  verify({ policy }, context) {
    if (policy) verifyPolicy(context, policy, "resource");
  },
});

const alias = rules<{ name: string; targetKeyId: string; targetKeyArn: string }>({
  type: TYPES.alias,
  naming: { property: "name", prefix: "alias/", conflict: "AlreadyExistsException" },
  required: ["targetKeyId"],
  fields: { name: matches(/^alias\/(?!aws\/)[\w/-]{1,250}$/) },
  identify: ({ name }, { place }) => ({ id: name, arn: arnOf(place, "kms", name) }),
  derive: ({ targetKeyId }, { place }) => ({ targetKeyArn: keyArnOf(place, targetKeyId) }),
  verify: ({ targetKeyArn }, context) => verifyKey(context, targetKeyArn),
});

export const KMS_RULES: Rules[] = [key, alias];
