import os from "node:os";
import { LOCAL_ORIGIN } from "../../store";
import type { Plane } from "../plane";

/** The whole environment of deployed code: its own variables and its role. Of the host's, it gets only the PATH. */
export function environmentOf(
  { store, origin, identities }: Plane,
  roleArn: string,
  variables: Record<string, string> = {},
): Record<string, string | undefined> {
  const { accessKeyId, secretAccessKey, sessionToken } = identities.credentialsFor(roleArn);
  return {
    PATH: process.env.PATH,
    LANG: "en_US.UTF-8",
    TZ: "UTC",
    AWS_REGION: store.place.region,
    AWS_DEFAULT_REGION: store.place.region,
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
    // These keep the AWS SDKs away from the user's profiles and from the real cloud.
    AWS_CONFIG_FILE: os.devNull,
    AWS_SHARED_CREDENTIALS_FILE: os.devNull,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: origin,
    ...Object.fromEntries(
      Object.entries(variables).map(([name, value]) => [name, value.replaceAll(LOCAL_ORIGIN, origin)]),
    ),
  };
}
