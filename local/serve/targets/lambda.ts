import { randomUUID } from "node:crypto";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { requireGrant } from "../gateway/role";
import { type TargetKind, textResult } from "./kind";
import { toolsOf, type ToolSchema } from "./tool-schema";

export const lambdaTools: TargetKind<{ lambdaArn: string; toolSchema: ToolSchema }> = async (
  { lambdaArn, toolSchema },
  site,
) =>
  toolsOf(site.plane.store, toolSchema).map((definition) => ({
    definition,
    async call(args, { plane, gateway, message }) {
      requireGrant(plane.store, gateway, "lambda:InvokeFunction", lambdaArn);
      const custom = {
        bedrockAgentCoreMessageVersion: "1.0",
        bedrockAgentCoreAwsRequestId: randomUUID(),
        bedrockAgentCoreMcpMessageId: String(message.id),
        bedrockAgentCoreGatewayId: gateway.id,
        bedrockAgentCoreTargetId: site.target.targetId,
        bedrockAgentCoreToolName: `${site.target.name}___${definition.name}`,
      };
      return resultOf(definition, await plane.functions.invoke(plane, lambdaArn, args, { custom }));
    },
  }));

/** MCP requires structured content from a tool that declares an output schema, and clients insist on it. */
function resultOf({ outputSchema }: Tool, payload: string): CallToolResult {
  if (!outputSchema || !payload.startsWith("{")) return textResult(payload);
  return { ...textResult(payload), structuredContent: JSON.parse(payload) as Record<string, unknown> };
}
