import type { Place } from "../../store";
import { arnOf } from "../arns";
import { invalid } from "../errors";
import { all, type Constraint, exactlyOne, type Fields, has, keys, matches, oneOf, size, under } from "../fields";
import { trusts } from "../references";
import type { Context } from "../rules";

export const SERVICE = "bedrock-agentcore.amazonaws.com";

/** The name of a runtime, an endpoint, a memory and most others: no hyphens. */
export const NAME: Constraint = matches(/^[a-zA-Z][a-zA-Z0-9_]{0,47}$/);

/** The name of a gateway or a target: no underscores, and no two hyphens in a row. */
export const hyphenatedName = (max: number): Constraint => all(size(1, max), matches(/^([0-9a-zA-Z]-?)+$/));

export const agentcoreArn = (place: Place, resource: string): string => arnOf(place, "bedrock-agentcore", resource);

export const idOf = (name: string, entropy: string): string => `${name}-${entropy.slice(0, 10)}`;

export function workloadIdentityDetails(place: Place, id: string): object[] {
  return [{ workloadIdentityArn: agentcoreArn(place, `workload-identity-directory/default/workload-identity/${id}`) }];
}

export function roleValidationFailed(roleArn: string): string {
  return `Role validation failed for '${roleArn}'. Please verify that the role exists and its trust policy allows assumption by this service`;
}

export function verifyRole(context: Context, roleArn: string | undefined, sourceArn: string): void {
  if (roleArn && !trusts(context, roleArn, SERVICE, sourceArn)) invalid(roleValidationFailed(roleArn));
}

export const TAGS: Fields = {
  tags: all(size(0, 50), keys(matches(/^(?!aws:)[a-zA-Z0-9\s._:/=+@-]{1,128}$/))),
  "tags.*": matches(/^[a-zA-Z0-9\s._:/=+@-]{0,256}$/),
};

const JWT_RULES = ["allowedAudiences", "allowedClients", "allowedScopes", "customClaims"];
const CLAIM_VALUE = matches(/^[A-Za-z0-9_.-]{1,255}$/);
const NOT_EMPTY: Constraint = (list) => ((list as unknown[]).length > 0 ? undefined : "cannot be an empty list");

export const JWT_AUTHORIZER: Fields = {
  "authorizerConfiguration.customJwtAuthorizer": all(has("discoveryUrl"), (authorizer) =>
    JWT_RULES.some((rule) => rule in (authorizer as object)) ? undefined : `must have one of ${JWT_RULES.join(", ")}`,
  ),
  ...under("authorizerConfiguration.customJwtAuthorizer", {
    discoveryUrl: matches(/^.+\/\.well-known\/openid-configuration$/),
    ...Object.fromEntries(JWT_RULES.map((rule) => [rule, NOT_EMPTY])),
    "customClaims.*": has("inboundTokenClaimName", "inboundTokenClaimValueType", "authorizingClaimMatchValue"),
    "customClaims.*.inboundTokenClaimValueType": oneOf("STRING", "STRING_ARRAY"),
    ...under("customClaims.*.authorizingClaimMatchValue", {
      claimMatchOperator: oneOf("EQUALS", "CONTAINS", "CONTAINS_ANY"),
      claimMatchValue: exactlyOne("matchValueString", "matchValueStringLists"),
      "claimMatchValue.matchValueString": CLAIM_VALUE,
      "claimMatchValue.matchValueStringLists.*": CLAIM_VALUE,
    }),
  }),
};

/** The network settings of a runtime, a browser or a code interpreter, which name their VPC property differently. */
export function networkFields(vpcProperty: string, ...otherModes: string[]): Fields {
  return {
    networkConfiguration: (network) =>
      (network as { networkMode: string }).networkMode === "VPC" ? has(vpcProperty)(network) : undefined,
    ...under("networkConfiguration", {
      networkMode: oneOf("PUBLIC", "VPC", ...otherModes),
      [`${vpcProperty}.subnets`]: size(1, 16),
      [`${vpcProperty}.securityGroups`]: size(1, 16),
    }),
  };
}
