import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import type { Settings } from "./catalogue";

const TIMEOUT_MS = 10_000;

/** A deployment keeps all its secrets as one JSON object. */
export async function readSecrets(arn: string, version: string | undefined): Promise<Settings> {
  const { SecretString = "{}" } = await new SecretsManagerClient().send(
    new GetSecretValueCommand({ SecretId: arn, VersionId: version }),
    { abortSignal: AbortSignal.timeout(TIMEOUT_MS) },
  );
  return JSON.parse(SecretString);
}
