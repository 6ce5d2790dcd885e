import { Secret } from "@pulumi/aws/secretsmanager/secret";
import { SecretVersion } from "@pulumi/aws/secretsmanager/secretVersion";
import * as pulumi from "@pulumi/pulumi";
import { VARIABLES } from "../../tree/builtins";
import { type Later, defer } from "../../tree/later";
import type { Owner } from "../context";
import { allow } from "../iam/statements";
import { inputs, unlessEmpty } from "../inputs";
import { keyArnOf } from "../kms";
import { dashed } from "../names";
import { RENEWED } from "../options";
import { ownArn } from "../scope";
import type { Supply } from "./supply";

/** Keeps a JSON object of settings in Secrets Manager, for shipped code to read when it starts. */
export function supplySecrets(owner: Owner, json: Later<string>): Supply {
  const name = owner.physicalName(dashed(128));
  const { kmsKey, tags = {} } = owner.context.settings;
  const keyArn = kmsKey && keyArnOf(kmsKey, owner.context);
  const secret = new Secret(
    owner.name,
    // The program holds the values, and a secret that waits for deletion would block its name for the next deploy.
    { name, recoveryWindowInDays: 0, kmsKeyId: inputs(keyArn), tags: inputs(unlessEmpty(tags)) },
    owner.options(),
  );
  const version = new SecretVersion(
    owner.name,
    { secretId: secret.arn, secretString: pulumi.secret(inputs(json)) },
    owner.options(RENEWED),
  );
  // Secrets Manager ends an ARN with six characters of its own.
  const grants = [allow(["secretsmanager:GetSecretValue"], [ownArn("secretsmanager", `secret:${name}-??????`)])];
  if (keyArn) grants.push(allow(["kms:Decrypt"], [keyArn], { StringLike: { "kms:ViaService": "secretsmanager.*" } }));
  // A new version changes the variables, which restarts the code with the new values.
  const variables = {
    [VARIABLES.secretArn]: defer<string>(secret.arn),
    [VARIABLES.secretVersion]: defer<string>(version.versionId),
  };
  return { variables, grants };
}
