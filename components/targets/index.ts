import { AgentcoreGatewayTarget } from "@pulumi/aws/bedrock/agentcoreGatewayTarget";
import type * as pulumi from "@pulumi/pulumi";
import type { GatewaySpec } from "../../tree/gateways";
import type { ToolSpec } from "../../tree/tools";
import type { Owner } from "../context";
import type { ServiceRole } from "../iam/role";
import { inputs } from "../inputs";
import { keeping } from "../options";
import { wireAgent } from "./agent";
import { wireApiGateway } from "./api-gateway";
import { type SignIn, wireCredentials } from "./credentials";
import { wireMcp, wireOpenApi, wireSmithy } from "./documents";
import { wireLambda } from "./lambda";
import type { Wiring } from "./wiring";

/** AWS works on at most this many targets of one gateway at a time. */
const LANES = 5;

const WITH_ID = keeping("targetId");

interface PlannedTarget extends Wiring, SignIn {
  tool: ToolSpec;
  owner: Owner;
}

/** Works out what a tool needs from a gateway, before the gateway's role is created. */
export function planTarget(tool: ToolSpec, gateway: Owner, spec: GatewaySpec): PlannedTarget {
  // Named by the target's name, so that a new key with the same name is not a second target that clashes with the first.
  const owner = gateway.entry("tool", tool.name);
  const wiring = wire(tool, owner, gateway);
  const signIn = wireCredentials(tool, gateway, spec);
  return { tool, owner, ...wiring, ...signIn, grants: [...wiring.grants, ...signIn.grants] };
}

function wire(tool: ToolSpec, owner: Owner, gateway: Owner): Wiring {
  const { target } = tool;
  switch (target.kind) {
    case "lambda":
      return wireLambda(target, tool, owner, gateway);
    case "openapi":
      return wireOpenApi(target, owner);
    case "smithy":
      return wireSmithy(target, owner);
    case "mcp":
      return wireMcp(target, owner);
    case "apiGateway":
      return wireApiGateway(target, tool, owner);
    case "agent":
      return wireAgent(target, tool, owner);
  }
}

/** Creates the targets, each after the grants that it needs, and returns them by tool key. */
export function createTargets(
  planned: PlannedTarget[],
  gatewayId: pulumi.Output<string>,
  role: ServiceRole,
): Record<string, AgentcoreGatewayTarget> {
  const created: [string, AgentcoreGatewayTarget][] = [];
  for (const { tool, owner, description, configuration, credentials, provider, prepare } of planned) {
    const aheadInLane = created.at(-LANES)?.[1];
    const before = [role.policies, provider ?? [], aheadInLane ?? [], prepare?.(role.arn) ?? []];
    const target = new AgentcoreGatewayTarget(
      owner.name,
      {
        gatewayIdentifier: gatewayId,
        name: tool.name,
        description: description ?? inputs(tool.description),
        targetConfiguration: configuration,
        credentialProviderConfiguration: credentials,
      },
      owner.options({
        ...WITH_ID,
        dependsOn: before.flat(),
        // The provider would try to update a target in place when its gateway is replaced.
        replaceOnChanges: ["gatewayIdentifier"],
        deleteBeforeReplace: true,
      }),
    );
    created.push([tool.key, target]);
  }
  return Object.fromEntries(created);
}
