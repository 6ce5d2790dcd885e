import { AgentcoreMemory } from "@pulumi/aws/bedrock/agentcoreMemory";
import { AgentcoreMemoryStrategy } from "@pulumi/aws/bedrock/agentcoreMemoryStrategy";
import * as pulumi from "@pulumi/pulumi";
import type { MemorySpec, NewMemory } from "../../tree/memory";
import type { Memory } from "../children";
import type { Context, Owner } from "../context";
import { agentCoreTrust, createRole } from "../iam/role";
import { inputs } from "../inputs";
import { keyArnOf } from "../kms";
import { agentCoreArn, idInArn } from "../scope";
import { deliverTelemetry } from "../telemetry";
import { memoryName, memoryOwner, memoryRoleGrants } from "./grants";
import { explainNewMemory, guard } from "./protection";

const REMOVABLE_STEPS = ["extraction", "consolidation", "reflection"] as const;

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
  const encryptionKeyArn = spec.encryptionKey && inputs(keyArnOf(spec.encryptionKey, owner.context));
  const memory = new AgentcoreMemory(
    owner.name,
    {
      name,
      description: inputs(spec.description),
      eventExpiryDuration: inputs(spec.expiration),
      encryptionKeyArn,
      memoryExecutionRoleArn: role.arn,
      tags: inputs(spec.tags),
    },
    owner.options({ ...guard(owner, owner.name, spec, encryptionKeyArn ?? ""), dependsOn: role.policies }),
  );
  deliverTelemetry(owner, spec, memory.arn);
  if (spec.deletionProtection) void explainNewMemory(memory, spec.key);

  const strategies: Memory["strategies"] = {};
  let previous: pulumi.Resource = memory;
  for (const strategy of spec.strategies) {
    // A memory takes one change at a time, and one strategy of each built-in type, whatever its name.
    const key = strategy.type === "CUSTOM" ? `custom-${strategy.name}` : strategy.type.toLowerCase();
    const logicalName = `${owner.name}.${key}`;
    // Removing a step replaces the strategy, and adding one does not, so each has a marker of its own.
    for (const step of REMOVABLE_STEPS) {
      if (strategy.configuration?.[step]) guard(owner, `${logicalName}.${step}`, spec, "");
    }
    const resource: AgentcoreMemoryStrategy = new AgentcoreMemoryStrategy(
      logicalName,
      { memoryId: memory.id, ...inputs(strategy) },
      owner.options({
        ...guard(owner, logicalName, spec, [strategy.name, strategy.configuration?.type ?? ""]),
        dependsOn: [previous],
      }),
    );
    strategies[strategy.name] = previous = resource;
  }
  return { arn: memory.arn, memoryId: memory.id, roleArn: role.arn, resource: memory, role: role.resource, strategies };
}
