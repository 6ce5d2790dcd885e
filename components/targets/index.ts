import { AgentcoreGatewayTarget } from "@pulumi/aws/bedrock/agentcoreGatewayTarget";
import * as pulumi from "@pulumi/pulumi";
import type { ToolSpec } from "../../tree/tools";
import type { Owner } from "../context";
import type { ServiceRole } from "../iam/role";
import { inputs } from "../inputs";
import { wireLambda } from "./lambda";
import type { Wiring } from "./wiring";

/** AWS works on at most this many targets of one gateway at a time. */
const LANES = 5;

export interface PlannedTarget extends Wiring {
  tool: ToolSpec;
  owner: Owner;
}

/** Works out what a tool needs from a gateway, before the gateway's role is created. */
export function planTarget(tool: ToolSpec, gateway: Owner): PlannedTarget {
  // Named by the target's name, so that a new key with the same name is not a second target that clashes with the first.
  const owner = gateway.entry("tool", tool.name);
  return { tool, owner, ...wireLambda(tool.target, tool, owner, gateway) };
}

/** Creates the targets, each after the grants that it needs, and returns them by tool key. */
export function createTargets(
  planned: PlannedTarget[],
  gatewayId: pulumi.Output<string>,
  role: ServiceRole,
): Record<string, AgentcoreGatewayTarget> {
  const created: [string, AgentcoreGatewayTarget][] = [];
  for (const { tool, owner, configuration, credentials, prepare } of planned) {
    const aheadInLane = created.at(-LANES)?.[1];
    const before = [...role.policies, ...(aheadInLane ? [aheadInLane] : [])];
    const target = new AgentcoreGatewayTarget(
      owner.name,
      {
        gatewayIdentifier: gatewayId,
        name: tool.name,
        description: inputs(tool.description),
        targetConfiguration: configuration,
        credentialProviderConfiguration: credentials,
      },
      owner.options({
        dependsOn: pulumi.output(prepare?.(role.arn) ?? []).apply((prepared) => [...before, ...prepared]),
        // The provider would try to update a target in place when its gateway is replaced.
        replaceOnChanges: ["gatewayIdentifier"],
        deleteBeforeReplace: true,
      }),
    );
    created.push([tool.key, target]);
  }
  return Object.fromEntries(created);
}
