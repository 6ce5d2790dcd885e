import { isObject } from "../values/wire";
import { iamArn } from "./arns";
import { refuse } from "./errors";
import { all, between, type Constraint, matches, size, TAGS } from "./fields";
import { isGone, parentOf, siblingsOf } from "./references";
import { type Context, type Rules, rules } from "./rules";
import { TYPES } from "./types";

type Document = string | object;

interface Statement {
  Sid?: string;
  Effect?: string;
  Principal?: { AWS?: string | string[] };
  [element: string]: unknown;
}

interface Role {
  name: string;
  path: string;
  assumeRolePolicy: Document;
  inlinePolicies?: { policy?: string }[];
  managedPolicyArns?: string[];
  forceDetachPolicies?: boolean;
}

const LIMITS = { trust: 2048, inlineTogether: 10_240, managed: 6144, managedPerRole: 10 };

const iamName = (max: number): Constraint => all(size(1, max), matches(/^[\w+=,.@-]+$/));
const PATH = all(size(1, 512), matches(/^\/([!-~]+\/)?$/));

/** The provider takes a policy as an object too, and reports it as text. */
export const policyText = (document: Document): string =>
  typeof document === "string" ? document : JSON.stringify(document);

/** IAM does not count white space. */
const policySize = (document: Document): number => policyText(document).replace(/\s/g, "").length;

const malformed = (message: string): never => refuse("MalformedPolicyDocument", message);

function statementsOf(document: Document): Statement[] {
  let parsed: unknown;
  try {
    parsed = JSON.parse(policyText(document));
  } catch {
    malformed("The policy is not valid JSON.");
  }
  const statements = isObject(parsed) ? [parsed.Statement].flat() : [];
  if (statements.length === 0 || !statements.every(isObject)) malformed("Syntax errors in policy.");
  return statements as Statement[];
}

function elementOf(statement: Statement, element: string): unknown[] {
  return [statement[element] ?? statement[`Not${element}`] ?? []].flat();
}

/** Checks a policy's grammar. Which of `Principal` and `Resource` it needs depends on what it is attached to. */
export function verifyPolicy(context: Context, document: Document, kind: "identity" | "trust" | "resource"): void {
  const statements = statementsOf(document);
  const sids = statements.flatMap(({ Sid }) => Sid || []);
  if (new Set(sids).size < sids.length) malformed("Statement IDs (SID) in a single policy must be unique.");
  if (kind !== "resource" && sids.some((sid) => /[^0-9A-Za-z]/.test(sid))) {
    malformed("Statement IDs (SID) must be alpha-numeric.");
  }
  for (const statement of statements) {
    if (statement.Effect !== "Allow" && statement.Effect !== "Deny") malformed("Effect must be Allow or Deny.");
    const actions = elementOf(statement, "Action");
    if (actions.length === 0) malformed("Policy statement must contain actions.");
    if (!actions.every((action) => /^(\*|[\w-]+:[\w*?]+)$/.test(String(action)))) {
      malformed("Actions/Conditions must be prefaced by a vendor, e.g., iam, sdb, ec2, etc.");
    }
    verifyResources(elementOf(statement, "Resource"), kind !== "trust");
    verifyPrincipals(context, statement, kind !== "identity");
  }
}

function verifyResources(resources: unknown[], expected: boolean): void {
  if (expected && resources.length === 0) malformed("Policy statement must contain resources.");
  if (!expected && resources.length > 0) malformed("Has prohibited field Resource");
  if (!resources.every((resource) => /^(\*|arn:([^:]*:){4}.+|arn:.*\*)$/.test(String(resource)))) {
    malformed('Resource must be in ARN format or "*".');
  }
}

function verifyPrincipals(context: Context, statement: Statement, expected: boolean): void {
  const given = elementOf(statement, "Principal").length > 0;
  if (expected && !given) malformed("Missing required field Principal");
  if (!expected && given) malformed("Policy document should not specify a principal.");
  const missing = [statement.Principal?.AWS ?? []].flat().find((principal) => !isPrincipal(context, principal));
  if (missing) malformed(`Invalid principal in policy: "AWS":"${missing}"`);
}

export function isPrincipal(context: Context, principal: string): boolean {
  const wellFormed = /^(\*|\d{12}|arn:aws[a-z-]*:(iam|sts)::\d{12}:[^*]+)$/.test(principal);
  return wellFormed && !isGone(context, TYPES.role, principal);
}

function verifyInlineSize(role: Role, others: Document[]): void {
  const documents = [...(role.inlinePolicies ?? []).map(({ policy }) => policy ?? ""), ...others];
  if (documents.reduce((total: number, document) => total + policySize(document), 0) > LIMITS.inlineTogether) {
    refuse("LimitExceeded", `Maximum policy size of ${LIMITS.inlineTogether} bytes exceeded for role ${role.name}`);
  }
}

function verifyAttachmentCount(role: Role, others: number): void {
  if ((role.managedPolicyArns?.length ?? 0) + others > LIMITS.managedPerRole) {
    refuse("LimitExceeded", `Cannot exceed quota for PoliciesPerRole: ${LIMITS.managedPerRole}`);
  }
}

const role = rules<Role>({
  type: TYPES.role,
  global: true,
  naming: { property: "name", conflict: "EntityAlreadyExists" },
  required: ["assumeRolePolicy"],
  fields: {
    name: iamName(64),
    path: PATH,
    description: size(0, 1000),
    maxSessionDuration: between(3600, 43_200),
    ...TAGS,
  },
  defaults: { path: "/", maxSessionDuration: 3600 },
  createOnly: ["path"],
  identify: ({ name, path }, { place, entropy }) => ({
    id: name,
    arn: iamArn(place, `role${path}${name}`),
    uniqueId: `AROA${entropy.slice(0, 17).toUpperCase()}`,
  }),
  derive: ({ assumeRolePolicy }) => ({ assumeRolePolicy: policyText(assumeRolePolicy) }),
  verify(state, context) {
    verifyPolicy(context, state.assumeRolePolicy, "trust");
    if (policySize(state.assumeRolePolicy) > LIMITS.trust) {
      refuse("LimitExceeded", `Cannot exceed quota for ACLSizePerRole: ${LIMITS.trust}`);
    }
    for (const { policy } of state.inlinePolicies ?? []) if (policy) verifyPolicy(context, policy, "identity");
    verifyInlineSize(state, []);
    verifyAttachmentCount(state, 0);
  },
  dependents: ({ forceDetachPolicies }) =>
    [TYPES.rolePolicy, TYPES.attachment].map((type) => ({
      type,
      property: "role",
      refusal: forceDetachPolicies
        ? undefined
        : "DeleteConflict: Cannot delete entity, must remove all policies first.",
    })),
});

const rolePolicy = rules<{ name: string; role: string; policy: Document }>({
  type: TYPES.rolePolicy,
  global: true,
  naming: { property: "name" },
  required: ["role", "policy"],
  fields: { name: iamName(128), role: iamName(64) },
  createOnly: ["role"],
  identify: ({ role, name }) => ({ id: `${role}:${name}` }),
  derive: ({ policy }) => ({ policy: policyText(policy) }),
  verify(state, context) {
    const owner = parentOf<Role>(context, TYPES.role, state.role, "NoSuchEntity");
    verifyPolicy(context, state.policy, "identity");
    const policies = [state, ...siblingsOf(context, TYPES.rolePolicy, state, "role")];
    verifyInlineSize(
      owner,
      policies.map(({ policy }) => policy),
    );
  },
});

const managedPolicy = rules<{ name: string; path: string; policy: Document }>({
  type: TYPES.managedPolicy,
  global: true,
  naming: { property: "name", conflict: "EntityAlreadyExists" },
  required: ["policy"],
  fields: { name: iamName(128), path: PATH, description: size(0, 1000), ...TAGS },
  defaults: { path: "/" },
  createOnly: ["path", "description"],
  identify({ name, path }, { place, entropy }) {
    const arn = iamArn(place, `policy${path}${name}`);
    return { id: arn, arn, policyId: `ANPA${entropy.slice(0, 17).toUpperCase()}` };
  },
  derive: ({ policy }) => ({ policy: policyText(policy) }),
  verify({ policy }, context) {
    verifyPolicy(context, policy, "identity");
    if (policySize(policy) > LIMITS.managed) {
      refuse("LimitExceeded", `Cannot exceed quota for PolicySize: ${LIMITS.managed}`);
    }
  },
  dependents: () => [
    {
      type: TYPES.attachment,
      property: "policyArn",
      refusal: "DeleteConflict: Cannot delete a policy attached to entities.",
    },
  ],
});

const attachment = rules<{ role: string; policyArn: string }>({
  type: TYPES.attachment,
  global: true,
  required: ["role", "policyArn"],
  fields: { role: iamName(64), policyArn: matches(/^arn:aws[a-z-]*:iam::(aws|\d{12}):policy\/.+$/) },
  createOnly: ["role", "policyArn"],
  identify: ({ role, policyArn }) => ({ id: `${role}/${policyArn}` }),
  verify(state, context) {
    const owner = parentOf<Role>(context, TYPES.role, state.role, "NoSuchEntity");
    const inThisPartition = state.policyArn.startsWith(`arn:${context.place.partition}:`);
    if (!inThisPartition || isGone(context, TYPES.managedPolicy, state.policyArn)) {
      refuse("NoSuchEntity", `Policy ${state.policyArn} does not exist or is not attachable.`);
    }
    verifyAttachmentCount(owner, siblingsOf(context, TYPES.attachment, state, "role").length + 1);
  },
});

export const IAM_RULES: Rules[] = [role, rolePolicy, managedPolicy, attachment];
