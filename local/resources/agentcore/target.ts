import type { Credentials } from "../../serve/gateway/resources";
import type { Payload } from "../../serve/s3";
import type { ToolSchema } from "../../serve/targets/tool-schema";
import { isObject } from "../../values/wire";
import { invalid, refuse } from "../errors";
import { exactlyOne, has, matches, oneOf, size, under } from "../fields";
import { FUNCTION_ARN, functionArnOf } from "../lambda";
import { isGone, parentOf, permits, siblingsOf, trusts } from "../references";
import { type Context, type Rules, rules } from "../rules";
import { TYPES } from "../types";
import { hyphenatedName, SERVICE } from "./common";
import type { Gateway } from "./gateway";
import { CREDENTIAL_FIELDS, verifyCredentials } from "./target-credentials";
import { verifyOpenApi, verifySmithy, verifyToolSchema } from "./target-schemas";

interface Target {
  name: string;
  gatewayIdentifier: string;
  credentialProviderConfiguration?: Credentials;
  targetConfiguration: {
    http?: object;
    inference?: object;
    mcp?: { lambda?: { lambdaArn: string; toolSchema: ToolSchema }; openApiSchema?: Payload; smithyModel?: Payload };
  };
}

const MAX_TARGETS = 100;
const CANNOT_ASSUME =
  "Gateway service is not authorized to perform AssumeRole on Gateway role. Update trust policy and retry";

const cannotInvoke = (lambdaArn: string): string =>
  `Gateway execution role lacks permission to invoke Lambda function ${lambdaArn}. Update the permission and retry`;

/** `lambda`, `mcpServer` and so on; nothing while the configuration is unknown. */
function kindOf({ targetConfiguration: { mcp, http, inference } }: Target): string | undefined {
  const family = mcp ?? http;
  return inference ? "inference" : isObject(family) ? Object.keys(family)[0] : undefined;
}

/** AWS makes a dry run of the call as the gateway's role. */
function verifyInvocation(lambdaArn: string, roleArn: string, context: Context): void {
  if (!permits(context, roleArn, "lambda:InvokeFunction", lambdaArn)) invalid(cannotInvoke(lambdaArn));
  if (isGone(context, TYPES.function, functionArnOf(context.place, lambdaArn))) {
    invalid(`Lambda function ${lambdaArn} not found.`);
  }
}

export const TARGET_RULES: Rules = rules<Target>({
  type: TYPES.target,
  naming: { property: "name", updatable: true, within: "gatewayIdentifier", conflict: "ConflictException" },
  required: ["gatewayIdentifier", "targetConfiguration"],
  fields: {
    name: hyphenatedName(100),
    description: size(1, 200),
    gatewayIdentifier: matches(/^([0-9a-z]-?){1,100}-[0-9a-z]{10}$/),
    targetConfiguration: exactlyOne("mcp", "http", "inference"),
    "targetConfiguration.http": exactlyOne("agentcoreRuntime", "passthrough"),
    "targetConfiguration.mcp": exactlyOne(
      "lambda",
      "openApiSchema",
      "smithyModel",
      "mcpServer",
      "apiGateway",
      "connector",
    ),
    ...under("targetConfiguration.mcp", {
      lambda: has("lambdaArn", "toolSchema"),
      "lambda.lambdaArn": FUNCTION_ARN,
      "lambda.toolSchema": exactlyOne("inlinePayloads", "s3"),
      openApiSchema: exactlyOne("inlinePayload", "s3"),
      smithyModel: exactlyOne("inlinePayload", "s3"),
      mcpServer: has("endpoint"),
      // AWS takes only https. Loopback is let through so that a server under development can be a target.
      "mcpServer.endpoint": matches(/^(https:\/\/\S+|http:\/\/(127\.0\.0\.1|localhost)([:/]\S*)?)$/),
      "mcpServer.listingMode": oneOf("DEFAULT", "DYNAMIC"),
      apiGateway: has("restApiId", "stage", "apiGatewayToolConfiguration"),
      "apiGateway.apiGatewayToolConfiguration": has("toolFilters"),
    }),
    ...CREDENTIAL_FIELDS,
  },
  createOnly(before, after) {
    const kind = kindOf(after);
    return kind && kind !== kindOf(before) ? ["targetConfiguration"] : [];
  },
  identify(_, { entropy }) {
    const id = entropy.slice(0, 10).toUpperCase();
    return { id, targetId: id };
  },
  verify(state, context, previous) {
    if (previous && previous.gatewayIdentifier !== state.gatewayIdentifier) {
      refuse(
        "ResourceNotFoundException",
        `Gateway ${state.gatewayIdentifier} has no target ${state.id}. A target cannot move.`,
      );
    }
    const gateway = parentOf<Gateway>(context, TYPES.gateway, state.gatewayIdentifier);
    const { roleArn } = gateway;
    const { http, mcp } = state.targetConfiguration;
    if (siblingsOf(context, TYPES.target, state, "gatewayIdentifier").length >= MAX_TARGETS) {
      refuse("ServiceQuotaExceededException", `A gateway can have at most ${MAX_TARGETS} targets.`);
    }
    if (http && gateway.protocolType) invalid("An HTTP target needs a gateway without a protocol type.");
    verifyCredentials(kindOf(state) ?? "", state.credentialProviderConfiguration ?? {}, context);
    if (!trusts(context, roleArn, SERVICE, gateway.gatewayArn)) invalid(CANNOT_ASSUME);
    if (mcp?.lambda) {
      verifyToolSchema(mcp.lambda.toolSchema, roleArn, context);
      verifyInvocation(mcp.lambda.lambdaArn, roleArn, context);
    }
    if (mcp?.openApiSchema) verifyOpenApi(mcp.openApiSchema, roleArn, context);
    if (mcp?.smithyModel) verifySmithy(mcp.smithyModel, roleArn, context);
  },
  iamRaces: ({ targetConfiguration: { mcp } }) =>
    [CANNOT_ASSUME, ...(mcp?.lambda ? [cannotInvoke(mcp.lambda.lambdaArn)] : [])].map(
      (message) => `ValidationException: ${message}`,
    ),
});
