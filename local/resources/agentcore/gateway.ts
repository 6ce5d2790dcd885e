import { LOCAL_ORIGIN } from "../../store";
import { KEY_ARN, ROLE_ARN } from "../arns";
import { invalid } from "../errors";
import { between, oneOf, size, under } from "../fields";
import { verifyKey } from "../kms";
import { FUNCTION_ARN } from "../lambda";
import { notAuthorized, requirePermission } from "../references";
import { type Rules, rules } from "../rules";
import { TYPES } from "../types";
import { agentcoreArn, hyphenatedName, idOf, JWT_AUTHORIZER, TAGS, workloadIdentityDetails } from "./common";

export interface Gateway {
  name: string;
  gatewayArn: string;
  roleArn: string;
  authorizerType: string;
  authorizerConfiguration?: { customJwtAuthorizer?: object };
  kmsKeyArn?: string;
  protocolType?: string;
  protocolConfiguration?: { mcp?: { searchType?: string; supportedVersions?: string[] } };
  policyEngineConfiguration?: { arn: string };
}

const KEY_ACTIONS = ["kms:DescribeKey", "kms:Decrypt", "kms:GenerateDataKey", "kms:CreateGrant"];
const READ_ENGINE = "bedrock-agentcore:GetPolicyEngine";
const AUTHORIZE = ["bedrock-agentcore:AuthorizeAction", "bedrock-agentcore:PartiallyAuthorizeActions"];

const searches = (gateway: Gateway): boolean => gateway.protocolConfiguration?.mcp?.searchType !== undefined;

export const GATEWAY_RULES: Rules = rules<Gateway>({
  type: TYPES.gateway,
  naming: { property: "name", conflict: "ConflictException" },
  required: ["authorizerType", "roleArn"],
  fields: {
    name: hyphenatedName(48),
    description: size(1, 200),
    roleArn: ROLE_ARN,
    kmsKeyArn: KEY_ARN,
    authorizerType: oneOf("AWS_IAM", "CUSTOM_JWT", "NONE", "AUTHENTICATE_ONLY"),
    exceptionLevel: oneOf("DEBUG"),
    protocolType: oneOf("MCP"),
    ...under("protocolConfiguration.mcp", {
      instructions: size(1, 2048),
      searchType: oneOf("SEMANTIC"),
      "supportedVersions.*": oneOf("2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"),
      "sessionConfiguration.sessionTimeoutInSeconds": between(900, 28_800),
    }),
    interceptorConfigurations: size(1, 2),
    ...under("interceptorConfigurations.*", {
      interceptionPoints: size(1, 2),
      "interceptionPoints.*": oneOf("REQUEST", "RESPONSE"),
      "interceptor.lambda.arn": FUNCTION_ARN,
    }),
    "policyEngineConfiguration.mode": oneOf("LOG_ONLY", "ENFORCE"),
    ...JWT_AUTHORIZER,
    ...TAGS,
  },
  createOnly: ["authorizerType"],
  identify({ name }, { place, entropy }) {
    const id = idOf(name.toLowerCase(), entropy);
    return {
      id,
      gatewayId: id,
      gatewayArn: agentcoreArn(place, `gateway/${id}`),
      gatewayUrl: `${LOCAL_ORIGIN}/gateways/${id}/mcp`,
      workloadIdentityDetails: workloadIdentityDetails(place, id),
    };
  },
  verify(state, context, previous) {
    const { roleArn, kmsKeyArn, policyEngineConfiguration: engine } = state;
    if (state.authorizerType === "CUSTOM_JWT" && !state.authorizerConfiguration?.customJwtAuthorizer) {
      invalid("authorizerConfiguration is required when the authorizer type is CUSTOM_JWT.");
    }
    if (previous && searches(state) && !searches(previous)) {
      invalid("Semantic search can be enabled only when a gateway is created.");
    }
    if (kmsKeyArn) {
      verifyKey(context, kmsKeyArn);
      requirePermission(context, roleArn, KEY_ACTIONS, kmsKeyArn);
    }
    if (engine) {
      requirePermission(context, roleArn, [READ_ENGINE, ...AUTHORIZE], engine.arn);
      requirePermission(context, roleArn, AUTHORIZE, state.gatewayArn);
    }
  },
  dependents: () => [
    {
      type: TYPES.target,
      property: "gatewayIdentifier",
      refusal: "ValidationException: The gateway has targets associated with it. Delete all targets first.",
    },
    { type: TYPES.rateLimit, property: "gatewayIdentifier" },
  ],
  iamRaces: ({ roleArn, kmsKeyArn, policyEngineConfiguration: engine }) =>
    [
      ...(kmsKeyArn ? [notAuthorized(roleArn, "kms:GenerateDataKey", kmsKeyArn)] : []),
      ...(engine ? [notAuthorized(roleArn, READ_ENGINE, engine.arn)] : []),
    ].map((message) => `AccessDeniedException: ${message}`),
});
