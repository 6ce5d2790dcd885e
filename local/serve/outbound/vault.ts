import { TYPES } from "../../resources/types";
import type { Store } from "../../store";
import { NotSimulated } from "../errors";
import { requireGrant } from "../gateway/role";
import type { TargetSite } from "../targets/kind";

/** A value kept under a key of the user's own JSON secret. */
export interface SecretConfig {
  secretId: string;
  jsonKey: string;
}

type SecretArns = { secretArn: string }[];

interface ApiKeyProvider {
  apiKey?: string;
  apiKeyWo?: string;
  apiKeySecretConfig?: SecretConfig;
  apiKeySecretArns: SecretArns;
}

export interface ServerMetadata {
  authorizationEndpoint?: string;
  tokenEndpoint?: string;
  tokenEndpointAuthMethods?: string[];
}

interface OauthConfig extends ServerMetadata {
  clientId?: string;
  clientIdWo?: string;
  clientSecret?: string;
  clientSecretWo?: string;
  clientSecretConfig?: SecretConfig;
  clientAuthenticationMethod?: string;
  tenantId?: string;
  oauthDiscovery?: { discoveryUrl?: string; authorizationServerMetadata?: ServerMetadata };
}

interface OauthProvider {
  credentialProviderVendor: string;
  /** One entry, whose key depends on the vendor. */
  oauth2ProviderConfig: Record<string, OauthConfig | undefined>;
  clientSecretArns: SecretArns;
  callbackUrl: string;
}

export interface OauthClient extends OauthConfig {
  vendor: string;
  clientId: string;
  clientSecret: string;
  callbackUrl: string;
}

export function readApiKey(site: TargetSite, arn: string): string {
  const provider = open<ApiKeyProvider>(site, TYPES.apiKeyProvider, arn, "GetWorkloadAccessToken", "GetResourceApiKey");
  const { apiKey, apiKeyWo, apiKeySecretConfig, apiKeySecretArns } = provider;
  return readSecret(site, apiKey ?? apiKeyWo, apiKeySecretArns, apiKeySecretConfig);
}

export function readOauthClient(site: TargetSite, arn: string): OauthClient {
  const identify = `GetWorkloadAccessToken${site.gateway.state.authorizerType === "CUSTOM_JWT" ? "ForJWT" : ""}`;
  const provider = open<OauthProvider>(site, TYPES.oauthProvider, arn, identify, "GetResourceOauth2Token");
  const config = Object.values(provider.oauth2ProviderConfig).find(Boolean) ?? {};
  const secret = config.clientSecret ?? config.clientSecretWo;
  return {
    ...config,
    vendor: provider.credentialProviderVendor,
    callbackUrl: provider.callbackUrl,
    clientId: config.clientId ?? config.clientIdWo ?? "",
    clientSecret: readSecret(site, secret, provider.clientSecretArns, config.clientSecretConfig),
  };
}

/** A gateway first gets a token for its own workload identity, and then trades that for the credential. */
function open<Provider>(
  { plane, gateway }: TargetSite,
  type: string,
  arn: string,
  identify: string,
  get: string,
): Provider {
  const [provider] = plane.store.where<Provider>(type, "credentialProviderArn", arn);
  if (!provider) {
    throw new NotSimulated(
      `The credential provider ${arn} is not in the local cloud, which holds only what this stack creates. Create it in the stack, such as under ai.credentials.`,
    );
  }
  const directory = gateway.state.gatewayArn.replace(/gateway\/.*/, "workload-identity-directory/default");
  const identity = [directory, `${directory}/workload-identity/${gateway.id}`];
  const vault = arn.split("/").slice(0, 2).join("/");
  for (const resource of identity) requireGrant(plane.store, gateway, `bedrock-agentcore:${identify}`, resource);
  for (const resource of [...identity, vault, arn])
    requireGrant(plane.store, gateway, `bedrock-agentcore:${get}`, resource);
  return provider.state;
}

function readSecret(
  { plane, gateway }: TargetSite,
  given: string | undefined,
  managed: SecretArns,
  own?: SecretConfig,
): string {
  const arns = own ? [arnOfSecret(plane.store, own.secretId)] : managed.map(({ secretArn }) => secretArn);
  for (const arn of arns) requireGrant(plane.store, gateway, "secretsmanager:GetSecretValue", arn);
  const value = own ? readJsonKey(plane.store, own) : given;
  if (!value) throw new NotSimulated(`The local cloud holds no usable value in the secret ${arns.join()}.`);
  return value.trim();
}

function arnOfSecret(store: Store, nameOrArn: string): string {
  return store.where(TYPES.secret, "name", nameOrArn)[0]?.id ?? nameOrArn;
}

function readJsonKey(store: Store, { secretId, jsonKey }: SecretConfig): string | undefined {
  const version = store
    .where<{ secretString: string }>(TYPES.secretVersion, "secretId", arnOfSecret(store, secretId))
    .at(-1);
  try {
    return (JSON.parse(version?.state.secretString ?? "{}") as Record<string, string>)[jsonKey];
  } catch {
    // The parser's message would quote the secret.
    return undefined;
  }
}
