import { errors, type JWTPayload, jwtVerify } from "jose";
import { messageOf } from "../errors";
import { challenge } from "./challenge";
import { issuerAt } from "./issuers";
import type { Authorizer, CustomClaim, JwtRules, Refusal } from "./verdict";

export const authorizeJwt: Authorizer = async ({ tokens }, { headers }, { authorizerConfiguration, metadataUrl }) => {
  const rules = authorizerConfiguration?.customJwtAuthorizer;
  if (!rules) throw new Error("A CUSTOM_JWT authorizer needs authorizerConfiguration.customJwtAuthorizer.");
  const unauthorized = (message: string, reason: string): Refusal => ({
    status: 401,
    headers: challenge(metadataUrl, rules),
    message,
    reason,
  });
  const forbidden = (reason: string): Refusal => ({
    status: 403,
    headers: challenge(metadataUrl, rules, "insufficient_scope"),
    message: "insufficient_scope - The request requires higher privileges than provided by the access token.",
    reason,
  });

  const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
  if (!token) return unauthorized("Missing Bearer token", "The request has no bearer token.");
  try {
    const claims = (await tokens.claimsOf(token)) ?? (await verifiedClaims(token, rules));
    const claim = refusedClaim(rules, claims);
    return claim ? forbidden(`The token's "${claim}" claim has no allowed value.`) : { kind: "jwt", claims };
  } catch (error) {
    if (error instanceof errors.JWTExpired) return forbidden("The token has expired.");
    return unauthorized("Invalid Bearer token", messageOf(error));
  }
};

async function verifiedClaims(token: string, { discoveryUrl }: JwtRules): Promise<JWTPayload> {
  const { issuer, keys } = await issuerAt(discoveryUrl);
  return (await jwtVerify(token, keys, { issuer })).payload;
}

/** Every kind of rule that is given must pass; within a kind, one match is enough. */
function refusedClaim(rules: JwtRules, claims: JWTPayload): string | undefined {
  const fails = (allowed: string[] | undefined, actual: unknown): boolean =>
    !!allowed?.length && !allowed.some((value) => [actual].flat().includes(value));
  if (fails(rules.allowedAudiences, claims.aud)) return "aud";
  if (fails(rules.allowedClients, claims.client_id)) return "client_id";
  if (fails(rules.allowedScopes, typeof claims.scope === "string" ? claims.scope.split(" ") : claims.scope))
    return "scope";
  return rules.customClaims?.find((rule) => !matches(rule, claims[rule.inboundTokenClaimName]))?.inboundTokenClaimName;
}

function matches({ authorizingClaimMatchValue }: CustomClaim, actual: unknown): boolean {
  const { claimMatchOperator, claimMatchValue } = authorizingClaimMatchValue;
  const { matchValueString, matchValueStringLists = [] } = claimMatchValue;
  const expected = matchValueString === undefined ? matchValueStringLists : [matchValueString];
  if (claimMatchOperator === "EQUALS") return typeof actual === "string" && expected.includes(actual);
  const isHeld = (value: string): boolean => Array.isArray(actual) && actual.includes(value);
  return claimMatchOperator === "CONTAINS_ANY" ? expected.some(isHeld) : expected.every(isHeld);
}
