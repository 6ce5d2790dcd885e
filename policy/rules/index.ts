import type { Rule } from "../rule";
import * as access from "./access";
import * as authorizers from "./authorizers";
import * as credentials from "./credentials";
import * as endpoints from "./endpoints";
import * as securityHub from "./security-hub";
import * as settings from "./settings";
import * as wildcards from "./wildcards";

export const RULES: Rule[] = [
  authorizers.gatewayAuthorizerRequired,
  authorizers.jwtDiscoveryHttps,
  authorizers.jwtBindingRequired,
  authorizers.jwtIssuerAllowed,
  credentials.noCredentialsBehindOpenGateway,
  credentials.credentialProviderArnValid,
  credentials.credentialFitsTarget,
  credentials.oauthNoWildcardScopes,
  credentials.oauthCodeGrantNeedsJwt,
  endpoints.oauthReturnUrlHttps,
  endpoints.credentialedEndpointHttps,
  endpoints.endpointHostAllowed,
  access.roleConfusedDeputy,
  wildcards.roleNoWildcards,
  access.lambdaPermissionScoped,
  credentials.apiKeyNotInQuery,
  authorizers.cognitoClientsRequired,
  settings.gatewayNoDebugExceptions,
  settings.policyEngineEnforced,
  settings.environmentNoSecrets,
  securityHub.runtimeInVpc,
  securityHub.memoryCustomerKey,
  securityHub.gatewayCustomerKey,
  securityHub.browserInVpc,
  securityHub.browserRecorded,
  securityHub.codeInterpreterInVpc,
];
