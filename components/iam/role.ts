import { Policy } from "@pulumi/aws/iam/policy";
import { Role } from "@pulumi/aws/iam/role";
import { RolePolicy } from "@pulumi/aws/iam/rolePolicy";
import { RolePolicyAttachment } from "@pulumi/aws/iam/rolePolicyAttachment";
import * as pulumi from "@pulumi/pulumi";
import type { RoleSettings } from "../../tree/generated/types";
import { type Later, gather } from "../../tree/later";
import type { Tags } from "../../tree/reading";
import type { RoleSpec } from "../../tree/role";
import type { Dependency, Owner } from "../context";
import { inputs, peek } from "../inputs";
import { dashed, shortHash } from "../names";
import { UNREAD } from "../options";
import type { Scope, ScopedArn } from "../scope";
import { type PolicyPlan, type Statement, planPolicies, policyDocument } from "./statements";

export interface ServiceRole {
  arn: pulumi.Output<string>;
  /** Absent for an existing role. */
  resource?: Role;
  /** What a resource waits for before it can use the role's grants. */
  policies: Dependency[];
}

const MANAGED_POLICIES_QUOTA = 10;

const trust = (service: string, condition?: unknown): Statement => ({
  Effect: "Allow",
  Principal: { Service: service },
  Action: ["sts:AssumeRole"],
  Condition: condition,
});

export const LAMBDA_TRUST: Statement = trust("lambda.amazonaws.com");

/** Lets AgentCore assume a role only on behalf of the resources that `source` matches. */
export function agentCoreTrust(source: ScopedArn): Statement {
  return trust("bedrock-agentcore.amazonaws.com", {
    StringEquals: { "aws:SourceAccount": ({ account }: Scope) => account },
    ArnLike: { "aws:SourceArn": source },
  });
}

export function roleNameOf(owner: Owner, spec: RoleSettings): Later<string> {
  return spec.name ?? owner.physicalName(dashed(64));
}

/** Creates a role with these grants, unless the user gave an existing one. */
export function createRole(owner: Owner, spec: RoleSpec, trusted: Statement, grants: Statement[]): ServiceRole {
  if ("arn" in spec) return { arn: pulumi.output(inputs(spec.arn)), policies: [] };
  const role = new Role(
    owner.name,
    {
      name: inputs(roleNameOf(owner, spec)),
      assumeRolePolicy: documentOf(owner, [trusted]),
      permissionsBoundary: inputs(spec.permissionsBoundary),
      tags: inputs(spec.tags),
    },
    owner.options(),
  );
  const plans = planPolicies([...grants, ...(spec.statements ?? [])]);
  warnOfQuota(role, plans.filter(({ inline }) => !inline).length, new Set(spec.managedPolicies).size);
  const own = plans.map((plan) => createPolicy(owner, role, plan, spec.tags));
  const managed = spec.managedPolicies ? [attachExisting(owner, role, spec.managedPolicies)] : [];
  return { arn: role.arn, resource: role, policies: [...own, ...managed] };
}

/** Only a warning, because an account may have had its quota raised. */
function warnOfQuota(role: Role, forGrants: number, given: number): void {
  if (forGrants + given <= MANAGED_POLICIES_QUOTA) return;
  void pulumi.log.warn(
    `This role needs ${forGrants + given} managed policies: ${forGrants} for its grants and ${given} from ` +
      `managedPolicies. IAM's default quota is ${MANAGED_POLICIES_QUOTA}. Attach fewer, or have the quota raised.`,
    role,
  );
}

/**
 * Attachments are named by their ARNs. If an ARN could move to another name, deleting the old one would detach it.
 * Only a preview meets an unknown ARN, and there its position stands in.
 */
async function attachExisting(owner: Owner, role: Role, arns: Later<string>[]): Promise<pulumi.Resource[]> {
  const named = inputs(arns).map(async (arn, index) => {
    const known = typeof arn === "string" ? arn : await peek(arn);
    return [`managed-${known === undefined ? index : shortHash(known)}`, arn] as const;
  });
  return [...new Map(await Promise.all(named))].map(([suffix, arn]) => attach(owner, suffix, role, arn));
}

export function documentOf(owner: Owner, statements: Statement[]): pulumi.Output<string> {
  const settled = gather(statements);
  const { scope } = owner.context;
  if (Array.isArray(settled)) return scope.apply((known) => policyDocument(settled, known));
  return pulumi.all([inputs(settled), scope]).apply(([resolved, known]) => policyDocument(resolved, known));
}

function createPolicy(owner: Owner, role: Role, plan: PolicyPlan, tags: Tags | undefined): pulumi.Resource {
  const name = `${owner.name}.${plan.name}`;
  const policy = documentOf(owner, plan.statements);
  if (plan.inline) return new RolePolicy(name, { name: plan.name, role: role.name, policy }, owner.options(UNREAD));
  const managed = new Policy(
    name,
    { name: owner.physicalName(dashed(128), plan.name), policy, tags: inputs(tags) },
    owner.options(),
  );
  return attach(owner, plan.name, role, managed.arn);
}

function attach(owner: Owner, suffix: string, role: Role, policyArn: pulumi.Input<string>): pulumi.Resource {
  return new RolePolicyAttachment(`${owner.name}.${suffix}`, { role: role.name, policyArn }, owner.options());
}
