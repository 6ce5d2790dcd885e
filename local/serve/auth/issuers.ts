import { createRemoteJWKSet, type JWTVerifyGetKey } from "jose";
import { messageOf } from "../errors";
import { destinationOf } from "../outbound/endpoints";

export interface Issuer {
  issuer: string;
  keys: JWTVerifyGetKey;
}

const DISCOVERY_TIMEOUT_MS = 5000;

const issuers = new Map<string, Promise<Issuer>>();

/** Who signs the tokens of a discovery URL. A failed look-up is tried again on the next request. */
export function issuerAt(discoveryUrl: string): Promise<Issuer> {
  const issuer =
    issuers.get(discoveryUrl) ??
    discover(discoveryUrl).catch((error: unknown) => {
      issuers.delete(discoveryUrl);
      throw new Error(`${discoveryUrl} could not be read: ${messageOf(error)}`);
    });
  issuers.set(discoveryUrl, issuer);
  return issuer;
}

async function discover(discoveryUrl: string): Promise<Issuer> {
  const response = await fetch(destinationOf(new URL(discoveryUrl)), {
    signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`status ${response.status}`);
  const { issuer, jwks_uri } = (await response.json()) as { issuer?: string; jwks_uri?: string };
  if (!issuer || !jwks_uri) throw new Error("it names no issuer or no jwks_uri");
  return { issuer, keys: createRemoteJWKSet(destinationOf(new URL(jwks_uri))) };
}
