import type { AgentcoreAgentRuntime } from "@pulumi/aws/bedrock/agentcoreAgentRuntime";
import * as pulumi from "@pulumi/pulumi";
import type { ToolSpec } from "../../tree/tools";
import type { AgentTarget } from "../../tree/tools/agent";
import { agentOf } from "../agent";
import { agentOwner, runtimeNameOf } from "../agent/name";
import type { Owner } from "../context";
import { agentCore, allow } from "../iam/statements";
import { inputs } from "../inputs";
import { agentCoreArn, idPattern } from "../scope";
import type { Wiring } from "./wiring";

const MAX_DESCRIPTION = 200;

export function wireAgent({ agent, listingMode }: AgentTarget, tool: ToolSpec, { context }: Owner): Wiring {
  const { url, resource } = agentOf(agent, context);
  const runtime = `runtime/${idPattern(runtimeNameOf(agentOwner(agent.key, context)))}`;
  const arns = [runtime, `${runtime}/runtime-endpoint/DEFAULT`].map(agentCoreArn);
  // AWS lists a server's tools again only when its target changes, so each new version of the agent must change it.
  const description = pulumi
    .all([
      inputs(tool.description) ?? `The agent ${agent.key}`,
      (resource as AgentcoreAgentRuntime).agentRuntimeVersion,
    ])
    .apply(([text, version]) => {
      const suffix = ` (version ${version})`;
      return [...text].slice(0, MAX_DESCRIPTION - suffix.length).join("") + suffix;
    });
  return {
    description,
    configuration: { mcp: { mcpServer: { endpoint: pulumi.interpolate`${url}?qualifier=DEFAULT`, listingMode } } },
    grants: agent.authorizer.jwt ? [] : [allow(agentCore("InvokeAgentRuntime"), arns)],
  };
}
