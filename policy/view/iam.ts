import { hasWildcard, parseArn } from "../patterns";
import { AGENTCORE_TYPES, type Kind, type Resource } from "./resource";
import type { Identity, Stack } from "./stack";
import type { Value } from "./value";

export const AGENTCORE_KINDS = Object.keys(AGENTCORE_TYPES) as Kind[];

export const isAgentCore = (principal: string | undefined): boolean =>
  /^bedrock-agentcore\.amazonaws\.com(\.cn)?$/i.test(principal ?? "");

/** The statements of a policy that are not known to deny. One that is unknown stands for them all. */
export function allowsIn(policy: Value): Value[] {
  const statements = policy.document().at("Statement").items();
  return statements.filter((statement) => statement.at("Effect").knownText !== "Deny");
}

export const trustOf = ({ inputs }: Resource): Value => inputs.at("assumeRolePolicy", "assumeRolePolicyDocument");

/** The services, accounts and roles that a statement lets in. */
export function principalsOf(statement: Value): Value[] {
  const principal = statement.at("Principal");
  if (principal.isUnknown || principal.knownText !== undefined) return [principal];
  return [...principal.at("Service").items(), ...principal.at("AWS").items()];
}

export const namesAgentCore = (statement: Value): boolean =>
  principalsOf(statement).some(({ knownText }) => isAgentCore(knownText));

/** Negations, `…IfExists` and `ForAllValues:` all let through a request from elsewhere. */
const BINDING_OPERATOR = /^(ForAnyValue:)?(String|Arn)(Equals(IgnoreCase)?|Like)$/i;

/** What a statement's conditions compare with the key that names the source of a request. */
function sourceConditions(statement: Value): [key: string, values: Value][] {
  return statement
    .at("Condition")
    .entries()
    .filter(([operator]) => BINDING_OPERATOR.test(operator))
    .flatMap(([, conditions]) => conditions.entries())
    .filter(([key]) => /^aws:Source(Account|Arn|OrgID|OrgPaths)$/i.test(key));
}

/** The account or organization that a source's id, path or ARN names, unless it stands for any. */
function ownerIn(source: string): string | undefined {
  const owner = source.startsWith("arn:") ? parseArn(source).account : source.replace(/\/.*/, "");
  return hasWildcard(owner) ? undefined : owner;
}

/** An unknown source comes from a resource, and so is no wildcard. */
export const isBinding = (source: Value): boolean =>
  source.isUnknown || (source.knownText !== undefined && ownerIn(source.knownText) !== undefined);

export const isBoundToSource = (statement: Value): boolean =>
  sourceConditions(statement).some(([, sources]) => sources.items().every(isBinding));

/** The roles that the stack's AgentCore resources are given. */
function rolesInUse(stack: Stack): Set<Identity> {
  const roleOf = (user: Resource): Identity[] =>
    stack.identify("role", user, user.inputs.at("roleArn", "executionRoleArn", "memoryExecutionRoleArn"));
  return new Set(stack.ofKinds(AGENTCORE_KINDS).flatMap(roleOf));
}

export const isInUse = (role: Identity, stack: Stack): boolean => stack.whenComplete(rolesInUse)?.has(role) ?? false;

/** Whether AgentCore can assume a role. A stack that has nothing to do with AgentCore gets no doubts from here. */
export function servesAgentCore(role: Identity, stack: Stack): boolean {
  return isInUse(role, stack) || (typeof role !== "string" && trustsAgentCore(role));
}

function trustsAgentCore(role: Resource): boolean {
  const trust = trustOf(role);
  return trust.knownText?.includes("bedrock-agentcore") !== false && allowsIn(trust).some(namesAgentCore);
}

/** The accounts that a gateway may be in, by what is known of it before it exists. */
export function accountsOf(gateway: Resource, stack: Stack): string[] {
  const roleArn = gateway.inputs.at("roleArn");
  if (roleArn.knownText) return [parseArn(roleArn.knownText).account];
  const trusted = stack
    .find("role", gateway, roleArn)
    .flatMap((role) => allowsIn(trustOf(role)).filter(namesAgentCore).flatMap(sourceConditions))
    .flatMap(([, sources]) => sources.items())
    .flatMap(({ knownText }) => ownerIn(knownText ?? "")?.match(/^\d{12}$/) ?? []);
  return trusted.length > 0 ? trusted : gateway.provider.at("allowedAccountIds").document().texts();
}
