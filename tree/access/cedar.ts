import type * as Cedar from "@cedar-policy/cedar-wasm/nodejs";
import type { Clause, Expr, PolicyJson, TypeAndId } from "@cedar-policy/cedar-wasm/nodejs";
import type { Site } from "../site";

const LIBRARY = "@cedar-policy/cedar-wasm/nodejs";

export const ACTION = "AgentCore::Action";
export const GATEWAY = "AgentCore::Gateway";

/** The type of a gateway's callers, by its authorizer. */
export const PRINCIPALS = {
  AWS_IAM: "AgentCore::IamEntity",
  CUSTOM_JWT: "AgentCore::OAuthUser",
  NONE: "AgentCore::UnauthenticatedUser",
} as const;

/** Cedar's library, which takes a fifth of a second to start. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- It is slow to load.
export const cedar = (): typeof Cedar => require(LIBRARY) as typeof Cedar;

/** Runs work that hands users' expressions to Cedar, whose stack is small. */
export function withinStack<T>(site: Site, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!/memory access out of bounds|call stack size|recursion limit/i.test(String(error))) throw error;
    // An overflow leaves the library's memory unusable.
    Reflect.deleteProperty(require.cache, require.resolve(LIBRARY));
    return site.error("nests too deeply for Cedar. Use fewer parentheses, and [a, b].contains(x) for a long list.");
  }
}

export const action = (id: string): TypeAndId => ({ type: ACTION, id });
export const literal = (value: string | number | boolean): Expr => ({ Value: value });
export const attribute = (left: Expr, attr: string): Expr => ({ ".": { left, attr } });
export const isAmong = (right: Expr, values: Expr[]): Expr => ({ contains: { left: { Set: values }, right } });
export const allOf = (parts: Expr[]): Expr => parts.reduce((left, right) => ({ "&&": { left, right } }));

export const INPUT: Expr = attribute({ Var: "context" }, "input");

export const condition = (body: Expr): Clause => ({ kind: "when", body });

/** Every object in a policy's syntax tree. */
export function nodesOf(value: unknown): Record<string, unknown>[] {
  const nodes = [value];
  for (const node of nodes) if (typeof node === "object" && node) nodes.push(...Object.values(node));
  return nodes.filter((node): node is Record<string, unknown> => typeof node === "object" && node !== null);
}

/** The ids of the entities of one type that a policy, or a part of it, names. */
export function idsIn(part: unknown, type: string): string[] {
  return nodesOf(part).flatMap((node) => (node.type === type && typeof node.id === "string" ? [node.id] : []));
}

/** A policy's text, for one gateway and optionally for some IAM callers only. Cedar does all of the quoting. */
export function statementOf(policy: PolicyJson, gatewayArn: string, callers?: string[]): string {
  const id = attribute({ Var: "principal" }, "id");
  const answer = cedar().policyToText({
    ...policy,
    resource: { op: "==", entity: { type: GATEWAY, id: gatewayArn } },
    conditions: [...(callers ? [condition(isAmong(id, callers.map(literal)))] : []), ...policy.conditions],
  });
  if (answer.type === "failure") throw new Error(answer.errors[0]?.message);
  return answer.text;
}
