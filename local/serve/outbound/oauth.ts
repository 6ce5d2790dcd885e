import { randomUUID } from "node:crypto";
import { UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";
import { NotSimulated } from "../errors";
import type { Gateway, OauthCredentials } from "../gateway/resources";
import { RevisionCache } from "../revision-cache";
import type { TargetSite } from "../targets/kind";
import { serverOf } from "./authorization-servers";
import { conceal, formEncoded } from "./conceal";
import { LOOKUP_TIMEOUT_MS, send } from "./send";
import { type OauthClient, readOauthClient } from "./vault";

interface Token {
  value: string;
  expiresAt: number;
}

const DEFAULT_LIFETIME_SECONDS = 3600;
/** A token is renewed this early, so that it does not expire on its way. */
const MARGIN_SECONDS = 10;

/** A rotated secret is a write to the store, which drops the tokens got with the old one. */
const slots = new RevisionCache<{ token?: Promise<Token>; expiresAt: number }>();

export async function accessToken(site: TargetSite, oauth: OauthCredentials): Promise<string> {
  const client = readOauthClient(site, oauth.providerArn);
  if (oauth.grantType === "AUTHORIZATION_CODE") throw await consentNeeded(site.gateway, client, oauth);
  if (oauth.grantType === "TOKEN_EXCHANGE") throw new NotSimulated("The local cloud does not exchange tokens.");

  const slot = slots.get(site.plane.store, JSON.stringify(oauth), () => ({ expiresAt: 0 }));
  if (!slot.token || slot.expiresAt <= Date.now()) {
    // Calls that arrive meanwhile share this request.
    slot.expiresAt = Infinity;
    slot.token = requestToken(client, oauth);
    slot.token.then(
      ({ expiresAt }) => (slot.expiresAt = expiresAt),
      () => (slot.expiresAt = 0),
    );
  }
  return (await slot.token).value;
}

function parametersOf({ scopes, customParameters }: OauthCredentials): Record<string, string> {
  return { ...customParameters, ...(scopes.length > 0 && { scope: scopes.join(" ") }) };
}

async function requestToken(client: OauthClient, oauth: OauthCredentials): Promise<Token> {
  const { clientId, clientSecret, clientAuthenticationMethod } = client;
  const { tokenEndpoint = "", tokenEndpointAuthMethods } = await serverOf(client);
  const methods = clientAuthenticationMethod ? [clientAuthenticationMethod.toLowerCase()] : tokenEndpointAuthMethods;
  const form = new URLSearchParams({ ...parametersOf(oauth), grant_type: "client_credentials" });
  const headers = new Headers({ accept: "application/json", "content-type": "application/x-www-form-urlencoded" });
  const basic = btoa(`${formEncoded(clientId)}:${formEncoded(clientSecret)}`);
  if (!methods?.length || methods.includes("client_secret_basic")) {
    headers.set("authorization", `Basic ${basic}`);
  } else {
    form.set("client_id", clientId);
    form.set("client_secret", clientSecret);
  }

  const request = { method: "POST", url: new URL(tokenEndpoint), headers, body: form.toString() };
  const response = await send(request, AbortSignal.timeout(LOOKUP_TIMEOUT_MS));
  const answer = ((await response.json().catch(() => undefined)) ?? {}) as Record<string, unknown>;
  if (!response.ok || typeof answer.access_token !== "string") {
    const reasons = [`status ${response.status}`, answer.error, answer.error_description].filter(Boolean);
    const secrets = [basic, clientSecret, ...Object.values(oauth.customParameters ?? {})];
    throw new Error(`${tokenEndpoint} gave no access token: ${conceal(reasons.join(", "), secrets)}`);
  }
  const lifetime = Number(answer.expires_in ?? DEFAULT_LIFETIME_SECONDS) || 0;
  return { value: answer.access_token, expiresAt: Date.now() + (lifetime - MARGIN_SECONDS) * 1000 };
}

async function consentNeeded({ state }: Gateway, client: OauthClient, oauth: OauthCredentials): Promise<Error> {
  const versions = state.protocolConfiguration?.mcp?.supportedVersions ?? [];
  if (state.authorizerType !== "CUSTOM_JWT" || !versions.some((version) => version >= "2025-11-25")) {
    return new NotSimulated(
      "The AUTHORIZATION_CODE grant needs a CUSTOM_JWT gateway that supports MCP 2025-11-25 or later.",
    );
  }
  const url = new URL((await serverOf(client)).authorizationEndpoint ?? "");
  const elicitationId = randomUUID();
  const own = { response_type: "code", client_id: client.clientId, redirect_uri: client.callbackUrl };
  for (const [name, value] of Object.entries({ ...parametersOf(oauth), ...own, state: elicitationId })) {
    url.searchParams.set(name, value);
  }
  const message = "This tool needs the user's consent. The local cloud asks for it, but cannot record it.";
  return new UrlElicitationRequiredError([{ mode: "url", elicitationId, url: url.href, message }]);
}
