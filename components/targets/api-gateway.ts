import { gather, whenKnown } from "../../tree/later";
import type { ToolSpec } from "../../tree/tools";
import type { ApiGatewayTarget } from "../../tree/tools/api-gateway";
import type { Owner } from "../context";
import { inScope } from "../iam/arns";
import { allow } from "../iam/statements";
import { inputs } from "../inputs";
import { ownArn } from "../scope";
import type { Wiring } from "./wiring";

export function wireApiGateway(target: ApiGatewayTarget, tool: ToolSpec, owner: Owner): Wiring {
  const { restApiId, stage, filters, overrides } = target;
  const apiGatewayToolConfiguration = {
    toolFilters: filters.map(({ path, methods }) => ({ filterPath: path, methods: [...new Set(methods)] })),
    toolOverrides: overrides?.length ? overrides : undefined,
  };
  const route = whenKnown(gather([restApiId, stage]), (parts) => `${parts.join("/")}/*`);
  const stageArn = inScope(route, owner.context, (known) => ownArn("execute-api", known));
  return {
    configuration: { mcp: { apiGateway: inputs({ restApiId, stage, apiGatewayToolConfiguration }) } },
    grants: tool.credentials.type === "GATEWAY_IAM_ROLE" ? [allow(["execute-api:Invoke"], [stageArn])] : [],
  };
}
