import { LOCAL_ORIGIN } from "../../store";
import { arnOf, uuidFrom } from "../arns";
import { invalid } from "../errors";
import { matches, size } from "../fields";
import { type Creation, type Rules, rules } from "../rules";
import { TYPES } from "../types";
import { agentcoreArn, TAGS } from "./common";

const naming = { property: "name", conflict: "ConflictException" };
const NAME = matches(/^[\w-]{1,128}$/);

function secretArnsOf(kind: string, name: string, { place, entropy }: Creation): object[] {
  const secret = `secret:bedrock-agentcore-identity!default/${kind}/${name}-${entropy.slice(0, 6)}`;
  return [{ secretArn: arnOf(place, "secretsmanager", secret) }];
}

const apiKeyProvider = rules<{ name: string; apiKey?: string; apiKeyWo?: string; apiKeySecretConfig?: object }>({
  type: TYPES.apiKeyProvider,
  naming,
  fields: { name: NAME, apiKey: size(1, 65_536), ...TAGS },
  createOnly: ["apiKeySecretSource"],
  identify: ({ name }, creation) => ({
    id: name,
    credentialProviderArn: agentcoreArn(creation.place, `token-vault/default/apikeycredentialprovider/${name}`),
    apiKeySecretArns: secretArnsOf("apikey", name, creation),
  }),
  verify({ apiKey, apiKeyWo, apiKeySecretConfig }) {
    if ([apiKey, apiKeyWo, apiKeySecretConfig].filter(Boolean).length !== 1) {
      invalid("Exactly one of apiKey, apiKeyWo and apiKeySecretConfig must be given.");
    }
  },
});

const oauthProvider = rules<{ name: string }>({
  type: TYPES.oauthProvider,
  naming,
  required: ["credentialProviderVendor", "oauth2ProviderConfig"],
  fields: {
    name: NAME,
    credentialProviderVendor: matches(/^[A-Z]\w*Oauth2$/),
    oauth2ProviderConfig: size(1, 1),
    ...TAGS,
  },
  createOnly: ["credentialProviderVendor"],
  identify: ({ name }, creation) => ({
    id: name,
    credentialProviderArn: agentcoreArn(creation.place, `token-vault/default/oauth2credentialprovider/${name}`),
    clientSecretArns: secretArnsOf("oauth2", name, creation),
    callbackUrl: `${LOCAL_ORIGIN}/identities/oauth2/callback/${uuidFrom(creation.entropy)}`,
  }),
});

export const CREDENTIAL_PROVIDER_RULES: Rules[] = [apiKeyProvider, oauthProvider];
