import { NotSimulated } from "../errors";
import { LOOKUP_TIMEOUT_MS, send } from "./send";
import type { OauthClient, ServerMetadata } from "./vault";

/** The address, authorization path and token path of each vendor whose endpoints AWS fills in. */
const VENDORS: Record<string, [string, string, string]> = {
  AtlassianOauth2: ["https://auth.atlassian.com/", "authorize", "oauth/token"],
  GithubOauth2: ["https://github.com/login/oauth/", "authorize", "access_token"],
  GoogleOauth2: ["https://", "accounts.google.com/o/oauth2/v2/auth", "oauth2.googleapis.com/token"],
  LinkedinOauth2: ["https://www.linkedin.com/oauth/v2/", "authorization", "accessToken"],
  MicrosoftOauth2: ["https://login.microsoftonline.com/{tenant}/oauth2/v2.0/", "authorize", "token"],
  SalesforceOauth2: ["https://login.salesforce.com/services/oauth2/", "authorize", "token"],
  SlackOauth2: ["https://slack.com/", "oauth/v2/authorize", "api/oauth.v2.access"],
};

export async function serverOf(client: OauthClient): Promise<ServerMetadata> {
  const { oauthDiscovery, vendor, tenantId = "common" } = client;
  if (oauthDiscovery?.discoveryUrl) return discover(oauthDiscovery.discoveryUrl);
  if (oauthDiscovery?.authorizationServerMetadata) return oauthDiscovery.authorizationServerMetadata;
  if (client.tokenEndpoint) return client;
  if (!VENDORS[vendor]) throw new NotSimulated(`The local cloud does not know the endpoints of ${vendor}.`);
  const [template, authorize, token] = VENDORS[vendor];
  const base = template.replace("{tenant}", encodeURIComponent(tenantId));
  return {
    authorizationEndpoint: base + authorize,
    tokenEndpoint: base + token,
    tokenEndpointAuthMethods: ["client_secret_post"],
  };
}

async function discover(discoveryUrl: string): Promise<ServerMetadata> {
  const request = { method: "GET", url: new URL(discoveryUrl), headers: new Headers() };
  const response = await send(request, AbortSignal.timeout(LOOKUP_TIMEOUT_MS));
  const metadata = (await response.json().catch(() => undefined)) as Record<string, never> | undefined;
  if (!metadata?.token_endpoint)
    throw new Error(`${discoveryUrl} names no token_endpoint (status ${response.status}).`);
  return {
    authorizationEndpoint: metadata.authorization_endpoint,
    tokenEndpoint: metadata.token_endpoint,
    tokenEndpointAuthMethods: metadata.token_endpoint_auth_methods_supported,
  };
}
