import { AgentcorePolicy } from "@pulumi/aws/bedrock/agentcorePolicy";
import { AgentcorePolicyEngine } from "@pulumi/aws/bedrock/agentcorePolicyEngine";
import * as pulumi from "@pulumi/pulumi";
import type { AccessSpec } from "../../tree/access";
import { statementOf } from "../../tree/access/cedar";
import type { PolicySpec } from "../../tree/access/rule";
import type { AgentSpec } from "../../tree/agents";
import type { GatewaySpec } from "../../tree/gateways";
import { type Later, replaceDeferred, whenKnown } from "../../tree/later";
import { agentOwner } from "../agent/name";
import type { Context, Owner } from "../context";
import { roleNameOf } from "../iam/role";
import { type Statement, agentCore, allow } from "../iam/statements";
import { inputs } from "../inputs";
import { shortHash, underscored } from "../names";
import { RENEWED, UNREAD } from "../options";
import { agentCoreArn, parseArn } from "../scope";
import { gatewayArnPattern, gatewayName } from "./name";

/** A policy engine, which exists before its gateway and gets its policies after the gateway's targets. */
export interface Engine {
  resource: AgentcorePolicyEngine;
  configuration: { arn: pulumi.Output<string>; mode: string };
  grants: Statement[];
  createPolicies(gatewayArn: pulumi.Output<string>, targets: pulumi.Resource[]): void;
}

/** Leaves room for the hash of the key. */
const NAME = underscored(39);

const AUTHORIZE = agentCore("AuthorizeAction", "CheckAuthorizePermissions", "PartiallyAuthorizeActions");

export function createEngine(owner: Owner, spec: GatewaySpec, access: AccessSpec, keyArn?: Later<string>): Engine {
  // A new gateway or key needs a new engine, which is filled while the old one and its policies still hold their names.
  const version = gatewayName(spec, owner);
  const named = (stem: string): pulumi.Input<string> =>
    inputs(whenKnown(keyArn ?? "", (key) => `${stem}_${shortHash(key)}`));
  const stem = owner.physicalName(NAME, version);
  const engine = new AgentcorePolicyEngine(
    owner.name,
    { name: named(stem), encryptionKeyArn: inputs(keyArn), tags: inputs(spec.tags) },
    owner.options(),
  );
  const engineArn = agentCoreArn(`policy-engine/${stem}_*`);

  function createPolicies(gatewayArn: pulumi.Output<string>, targets: pulumi.Resource[]): void {
    const keyOf = contentKeys();
    const create = (policy: PolicySpec, dependsOn: pulumi.Resource[]): AgentcorePolicy => {
      const entry = owner.entry("policy", `${policy.policy.effect}-${keyOf(policy)}`);
      const callers = policy.callers && callerIds(policy.callers, owner.context);
      const statement = pulumi.all([gatewayArn, callers]).apply(([arn, ids]) => statementOf(policy.policy, arn, ids));
      const args = {
        name: named(entry.physicalName(NAME, version)),
        policyEngineId: engine.policyEngineId,
        definition: { cedar: { statement } },
        // AWS judges each policy alone, and so refuses a forbid that comes first or a permit without conditions.
        validationMode: "IGNORE_ALL_FINDINGS",
      };
      // An edit must revoke the old rule, even in a component that is retained.
      const options = { ...UNREAD, ...RENEWED, retainOnDelete: false, dependsOn };
      return new AgentcorePolicy(entry.name, args, owner.options(options));
    };
    const withEffect = (effect: string): PolicySpec[] =>
      access.policies.filter(({ policy }) => policy.effect === effect);
    // Pulumi creates in this order and deletes in the reverse, so no permit is ever in force without its forbids.
    const forbids = withEffect("forbid").map((policy) => create(policy, targets));
    for (const policy of withEffect("permit")) create(policy, [...targets, ...forbids]);
  }

  return {
    resource: engine,
    configuration: { arn: engine.policyEngineArn, mode: access.mode },
    grants: [
      allow(agentCore("GetPolicyEngine"), [engineArn]),
      allow(AUTHORIZE, [engineArn, gatewayArnPattern(spec, owner)]),
    ],
    createPolicies,
  };
}

/** Names policies by what they say: moving one changes nothing, and an edited one is created beside the old. */
function contentKeys(): (spec: PolicySpec) => string {
  const counts = new Map<string, number>();
  return ({ policy, callers }) => {
    const hash = shortHash([policy, replaceDeferred(callers, () => null)]);
    const earlier = counts.get(hash) ?? 0;
    counts.set(hash, earlier + 1);
    return earlier === 0 ? hash : `${hash}-${earlier + 1}`;
  };
}

/** How Cedar knows these callers. An agent's role is named, not awaited, because the agent waits for its gateway. */
function callerIds({ agents, roles }: NonNullable<PolicySpec["callers"]>, context: Context): pulumi.Output<string[]> {
  const ofAgents = agents.map((key) => {
    const { role } = context.tree.agents.find((agent) => agent.key === key) as AgentSpec;
    if ("arn" in role) return inputs(role.arn);
    const name = inputs(roleNameOf(agentOwner(key, context), role));
    return pulumi.interpolate`arn:${context.scope.partition}:iam::${context.scope.account}:role/${name}`;
  });
  return pulumi.all([...ofAgents, ...inputs(roles)]).apply((arns) =>
    arns.map((arn) => {
      const { partition, account, resource } = parseArn(arn);
      return `arn:${partition}:sts::${account}:assumed-role/${resource.split("/").at(-1)}`;
    }),
  );
}
