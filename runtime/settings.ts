import { DEPLOYMENT_VARIABLES, type Settings } from "./catalogue";

/** A deployment's variables, with its secrets on top. */
export async function loadSettings(variables: Settings): Promise<Settings> {
  const arn = variables[DEPLOYMENT_VARIABLES.secretArn];
  if (!arn) return variables;
  const { readSecrets } = await import("./secrets.js");
  return { ...variables, ...(await readSecrets(arn, variables[DEPLOYMENT_VARIABLES.secretVersion])) };
}
