import type { HttpRequest } from "../http";
import type { Plane } from "../plane";

export interface CustomClaim {
  inboundTokenClaimName: string;
  authorizingClaimMatchValue: {
    claimMatchOperator: string;
    claimMatchValue: { matchValueString?: string; matchValueStringLists?: string[] };
  };
}

export interface JwtRules {
  discoveryUrl: string;
  allowedAudiences?: string[];
  allowedClients?: string[];
  allowedScopes?: string[];
  customClaims?: CustomClaim[];
}

export interface AuthorizerConfiguration {
  customJwtAuthorizer?: JwtRules;
}

/** A resource behind an authorizer. */
export interface Guarded {
  arn: string;
  /** What an IAM caller must be allowed. */
  action: string;
  authorizerType: string;
  authorizerConfiguration?: AuthorizerConfiguration;
  /** Where a client without a token learns how to get one. */
  metadataUrl: string;
}

export type Caller =
  | { kind: "anonymous" }
  | { kind: "developer" }
  | { kind: "role"; roleArn: string }
  | { kind: "jwt"; claims: Record<string, unknown> };

export interface Refusal {
  status: 401 | 403;
  headers?: Record<string, string>;
  /** What AWS tells the caller. */
  message: string;
  /** What AWS keeps to itself, and the developer needs. */
  reason: string;
}

export type Authorizer<Resource = Guarded> = (
  plane: Plane,
  request: HttpRequest,
  guarded: Resource,
) => Promise<Caller | Refusal>;
