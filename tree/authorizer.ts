import type { Authorizer, CustomClaim, Jwt } from "./generated/types";
import type { Site } from "./site";

export type AuthorizerSpec = { type: "AWS_IAM" | "NONE"; jwt?: undefined } | { type: "CUSTOM_JWT"; jwt: Jwt };

export function readAuthorizer(written: Authorizer | Authorizer["type"], site: Site): AuthorizerSpec {
  const { jwt, type = jwt ? "CUSTOM_JWT" : "AWS_IAM" }: Authorizer =
    typeof written === "object" ? written : { type: written };
  if (type !== "CUSTOM_JWT") {
    if (jwt)
      site.error(`has jwt rules, which the type ${type} would ignore. Set the type to CUSTOM_JWT, or remove jwt.`);
    return { type };
  }
  if (!jwt) {
    site.error("CUSTOM_JWT needs jwt, with a discoveryUrl and the clients, audiences, scopes or claims to allow.");
    return { type: "AWS_IAM" };
  }
  checkJwt(jwt, site.at("jwt"));
  return { type, jwt };
}

function checkJwt(jwt: Jwt, site: Site): void {
  if (!(jwt.allowedAudience ?? jwt.allowedClients ?? jwt.allowedScopes ?? jwt.customClaims)) {
    site.error(
      "would let in every token of the issuer. Add allowedClients, allowedAudience, allowedScopes or customClaims.",
    );
  }
  if (
    jwt.allowedAudience &&
    typeof jwt.discoveryUrl === "string" &&
    /^https:\/\/cognito-idp\./.test(jwt.discoveryUrl)
  ) {
    site
      .at("allowedAudience")
      .warn("Cognito's access tokens normally have no aud claim, so they would be refused. Use allowedClients.");
  }
  jwt.customClaims?.forEach((claim, index) =>
    checkClaim(claim, site.at("customClaims", index, "authorizingClaimMatchValue")),
  );
}

function checkClaim(claim: CustomClaim, site: Site): void {
  const { claimMatchOperator: operator, claimMatchValue: value } = claim.authorizingClaimMatchValue;
  const type = claim.inboundTokenClaimValueType;
  if ((operator === "EQUALS") !== (type === "STRING")) {
    const fitting = type === "STRING" ? "EQUALS" : "CONTAINS or CONTAINS_ANY";
    site.at("claimMatchOperator").error(`${operator} does not apply to a ${type} claim. Use ${fitting}.`);
  }
  if (!value.matchValueString === !value.matchValueStringList) {
    site.at("claimMatchValue").error("needs either matchValueString or matchValueStringList.");
  } else if (operator === "EQUALS" && value.matchValueStringList) {
    site.at("claimMatchValue").error("EQUALS compares with one value. Use matchValueString.");
  }
}
