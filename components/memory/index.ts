import { AgentcoreMemory } from "@pulumi/aws/bedrock/agentcoreMemory";
import { AgentcoreMemoryStrategy } from "@pulumi/aws/bedrock/agentcoreMemoryStrategy";
import * as pulumi from "@pulumi/pulumi";
import type { MemorySpec, NewMemory } from "../../tree/memory";
import { idInArn } from "../agent/arn";
import type { Context, Owner } from "../context";
import { agentCoreTrust, createRole } from "../iam/role";
import { inputs, peek } from "../inputs";
import { keyArnOf } from "../kms";

import { agentCoreArn } from "../scope";
import { deliverTelemetry } from "../telemetry";
import { memoryName, memoryOwner, memoryRoleGrants } from "./grants";
import type { Memory } from "../agent/outputs";

/** The memory of an entry of `memory`, or of an agent, created on first use. */
export function memoryOf(spec: MemorySpec, context: Context): Memory {
  return context.once(spec, () => {
    if (!("arn" in spec)) return createMemory(spec, memoryOwner(spec, context));
    const arn = pulumi.output(inputs(spec.arn));
    return { arn, memoryId: arn.apply(idInArn), strategies: {} };
  });
}

function createMemory(spec: NewMemory, owner: Owner): Memory {
  const name = memoryName(owner);
  const trust = agentCoreTrust(agentCoreArn(`memory/${name}*`));
  const role = createRole(owner, spec.role, trust, memoryRoleGrants(spec, owner.context));
  // `false` would lift a protection that the whole component was given. A replacement keeps its name.
  const guarded = { protect: spec.deletionProtection || undefined, deleteBeforeReplace: true };
  const memory = new AgentcoreMemory(
    owner.name,
    {
      name,
      description: inputs(spec.description),
      eventExpiryDuration: inputs(spec.expiration),
      encryptionKeyArn: spec.encryptionKey && inputs(keyArnOf(spec.encryptionKey, owner.context)),
      memoryExecutionRoleArn: role.arn,
      tags: inputs(spec.tags),
    },
    owner.options({ ...guarded, dependsOn: role.policies }),
  );
  deliverTelemetry(owner, spec, memory.arn);
  if (spec.deletionProtection) void explainProtection(memory, spec.key);

  const strategies: Memory["strategies"] = {};
  let previous: pulumi.Resource = memory;
  for (const strategy of spec.strategies) {
    // A memory takes one change at a time, and one strategy of each built-in type, whatever its name.
    const key = strategy.type === "CUSTOM" ? `custom-${strategy.name}` : strategy.type.toLowerCase();
    const resource: AgentcoreMemoryStrategy = new AgentcoreMemoryStrategy(
      `${owner.name}.${key}`,
      { memoryId: memory.id, ...inputs(strategy) },
      owner.options({ ...guarded, dependsOn: [previous, ...role.policies] }),
    );
    strategies[strategy.name] = previous = resource;
  }
  return { arn: memory.arn, memoryId: memory.id, roleArn: role.arn, resource: memory, role: role.resource, strategies };
}

/** Pulumi's own refusal speaks of a `protect` flag, which a tree does not have. */
async function explainProtection(memory: AgentcoreMemory, key: string): Promise<void> {
  if (!pulumi.runtime.isDryRun() || (await peek(memory.id).catch(() => undefined))) return;
  await pulumi.log.info(
    `The memory "${key}" would be new and empty. If it takes the place of one that was renamed, ` +
      "Pulumi refuses to delete the old one. To keep its data, undo the change; an agent's own memory " +
      "can stay as memory.<old agent key>-memory. To give its data up, first deploy it with deletionProtection: false.",
    memory,
  );
}
