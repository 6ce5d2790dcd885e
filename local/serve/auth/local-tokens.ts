import { randomBytes } from "node:crypto";
import type { JWTPayload } from "jose";
import type { CustomClaim, JwtRules } from "./verdict";

const KEY_ID = "local-cloud";

/** Stands in for an identity provider. Its key exists only in this process, so nothing else accepts its tokens. */
export class LocalTokens {
  private readonly key = randomBytes(32);

  /** A token that meets the rules. The same rules give the same token. */
  async issue({ allowedAudiences, allowedClients, allowedScopes, customClaims = [] }: JwtRules): Promise<string> {
    const { SignJWT } = await import("jose");
    const claims = {
      sub: "developer",
      aud: allowedAudiences?.[0],
      client_id: allowedClients?.[0],
      scope: allowedScopes?.join(" "),
      ...claimsFor(customClaims),
    };
    return new SignJWT(claims).setProtectedHeader({ alg: "HS256", kid: KEY_ID }).sign(this.key);
  }

  /** The claims of a token of its own, and nothing for one that says it is someone else's. */
  async claimsOf(token: string): Promise<JWTPayload | undefined> {
    const { decodeProtectedHeader, jwtVerify } = await import("jose");
    if (decodeProtectedHeader(token).kid !== KEY_ID) return undefined;
    return (await jwtVerify(token, this.key, { algorithms: ["HS256"] })).payload;
  }
}

/** Several rules may name one list, which must then meet them all. */
function claimsFor(rules: CustomClaim[]): JWTPayload {
  const claims = new Map<string, unknown>();
  for (const { inboundTokenClaimName: name, authorizingClaimMatchValue: match } of rules) {
    const { matchValueString: value, matchValueStringLists: values = [value] } = match.claimMatchValue;
    claims.set(name, match.claimMatchOperator === "EQUALS" ? value : [claims.get(name) ?? [], values].flat());
  }
  return Object.fromEntries(claims);
}
