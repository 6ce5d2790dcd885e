import type { bedrock } from "@pulumi/aws/types/input";
import type { AuthorizerSpec } from "../tree/authorizer";
import { inputs } from "./inputs";

/** The `authorizerConfiguration` of a gateway or a runtime; the two have the same shape. */
export function authorizerConfiguration({
  jwt,
}: AuthorizerSpec): bedrock.AgentcoreGatewayAuthorizerConfiguration | undefined {
  if (!jwt) return undefined;
  const { allowedAudience, customClaims, ...sameNames } = inputs(jwt);
  return {
    customJwtAuthorizer: {
      ...sameNames,
      allowedAudiences: allowedAudience,
      customClaims: customClaims?.map(
        ({ authorizingClaimMatchValue: { claimMatchOperator, claimMatchValue }, ...claim }) => ({
          ...claim,
          authorizingClaimMatchValue: {
            claimMatchOperator,
            claimMatchValue: {
              matchValueString: claimMatchValue.matchValueString,
              matchValueStringLists: claimMatchValue.matchValueStringList,
            },
          },
        }),
      ),
    },
  };
}
