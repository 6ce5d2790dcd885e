import { arnOf, uuidFrom } from "./arns";
import { refuse } from "./errors";
import { matches, oneOf, size, TAGS } from "./fields";
import { isGone } from "./references";
import { type Rules, rules } from "./rules";
import { TYPES } from "./types";

const secret = rules<{ name: string }>({
  type: TYPES.secret,
  naming: { property: "name", conflict: "ResourceExistsException" },
  fields: { name: matches(/^[\w/+=.@-]{1,512}$/), ...TAGS },
  identify({ name }, { place, entropy }) {
    const arn = arnOf(place, "secretsmanager", `secret:${name}-${entropy.slice(0, 6)}`);
    return { id: arn, arn };
  },
  dependents: () => [{ type: TYPES.secretVersion, property: "secretId" }],
});

const version = rules<{ secretId: string }>({
  type: TYPES.secretVersion,
  required: ["secretId"],
  fields: { secretString: size(1, 65_536) },
  createOnly: ["secretId", "secretString", "secretBinary", "secretStringWoVersion"],
  identify({ secretId }, { entropy }) {
    const versionId = uuidFrom(entropy);
    return { id: `${secretId}|${versionId}`, versionId, arn: secretId, secretArn: secretId };
  },
  verify({ secretId }, context) {
    if (isGone(context, TYPES.secret, secretId)) refuse("ResourceNotFoundException", `${secretId} was deleted.`);
  },
});

const parameter = rules<{ name: string }>({
  type: TYPES.parameter,
  naming: { property: "name", conflict: "ParameterAlreadyExists" },
  required: ["type"],
  fields: { name: matches(/^[\w./-]{1,2048}$/), type: oneOf("String", "StringList", "SecureString"), ...TAGS },
  identify: ({ name }, { place }) => ({ id: name, arn: arnOf(place, "ssm", `parameter/${name.replace(/^\//, "")}`) }),
});

export const SECRET_RULES: Rules[] = [secret, version, parameter];
