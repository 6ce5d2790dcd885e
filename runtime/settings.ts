import { DEPLOYMENT_VARIABLES, type Settings } from "./catalogue";

const SECRET_TIMEOUT_MS = 10_000;

/** A deployment's variables, with its secrets on top. */
export async function loadSettings(variables: Settings): Promise<Settings> {
  const arn = variables[DEPLOYMENT_VARIABLES.secretArn];
  if (!arn) return variables;
  const { GetSecretValueCommand, SecretsManagerClient } = await import("@aws-sdk/client-secrets-manager");
  const command = new GetSecretValueCommand({
    SecretId: arn,
    VersionId: variables[DEPLOYMENT_VARIABLES.secretVersion],
  });
  const abortSignal = AbortSignal.timeout(SECRET_TIMEOUT_MS);
  const { SecretString = "{}" } = await new SecretsManagerClient().send(command, { abortSignal });
  return { ...variables, ...JSON.parse(SecretString) };
}
