import { type AgentSpec, GATEWAY_URL_VARIABLE } from "../../tree/agents";
import type { Environment } from "../../tree/environment";
import { defer } from "../../tree/later";
import type { Context } from "../context";
import { gatewayOf } from "../gateway";
import { gatewayArnPattern, gatewayOwner } from "../gateway/name";
import { type Statement, agentCore, allow } from "../iam/statements";

/** How an agent finds something that it was given, and what lets it use it. */
export interface Link {
  environment: Environment;
  grants: Statement[];
}

export function linksOf({ gateway }: AgentSpec, context: Context): Link[] {
  return gateway ? [gatewayLink(gateway, context)] : [];
}

function gatewayLink(gateway: NonNullable<AgentSpec["gateway"]>, context: Context): Link {
  const { url, arn } =
    "key" in gateway
      ? {
          url: defer<string>(gatewayOf(gateway, context).url),
          arn: gatewayArnPattern(gateway, gatewayOwner(gateway, context)),
        }
      : gateway;
  return { environment: { [GATEWAY_URL_VARIABLE]: url }, grants: [allow(agentCore("InvokeGateway"), [arn])] };
}
