import { Deferred, type Later, holdsDeferred } from "../../tree/later";
import type { Scope } from "../scope";

/** A deferred one can turn out to be nothing, and its statement is then left out. */
export type Resource = string | Deferred<string | undefined> | ((scope: Scope) => string | undefined);

export interface Statement {
  Sid?: Later<string>;
  Effect: Later<string>;
  Action?: Later<string>[];
  NotAction?: Later<string>[];
  Principal?: Record<string, string>;
  Resource?: Resource[];
  NotResource?: Resource[];
  Condition?: unknown;
}

export function allow(actions: string[], resources: Resource[], condition?: unknown): Statement {
  return { Effect: "Allow", Action: actions, Resource: resources, Condition: condition };
}

/** Actions of AgentCore, by their short names. */
export const agentCore = (...actions: string[]): string[] => actions.map((action) => `bedrock-agentcore:${action}`);

/** One policy of a role. */
export interface PolicyPlan {
  name: string;
  inline: boolean;
  statements: Statement[];
}

const MANAGED_POLICY_LIMIT = 6144;
const INLINE_POLICIES_LIMIT = 10_240;

/** Documents are measured before their values are known, so these stand in for the longest that are likely. */
const LONGEST_SCOPE: Scope = { partition: "aws-us-gov-iso", region: "us-isob-northeast-10", account: "123456789012" };
const LONGEST_UNKNOWN = "x".repeat(256);

/** JSON text of settled statements, or of anything else that holds scoped ARNs. */
function stringify(value: unknown, scope: Scope): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    if (part instanceof Deferred) return LONGEST_UNKNOWN;
    return typeof part === "function" ? part(scope) : part;
  });
}

/** IAM refuses a policy without statements. This one changes nothing, because AWS lets everyone make that call. */
const NO_EFFECT = { Sid: "NothingToGrant", Effect: "Deny", Action: ["sts:GetCallerIdentity"], Resource: ["*"] };

const documentWith = (statements: unknown[]): object => ({ Version: "2012-10-17", Statement: statements });

export function policyDocument(statements: { Resource?: unknown[] }[], scope: Scope): string {
  const needed = statements.filter(({ Resource }) => !Resource?.includes(undefined));
  return stringify(documentWith(needed.length > 0 ? needed : [NO_EFFECT]), scope);
}

const sizeOf = (value: unknown): number => stringify(value, LONGEST_SCOPE).length + ",".length;

const EMPTY_DOCUMENT_SIZE = stringify(documentWith([]), LONGEST_SCOPE).length;

/**
 * Spreads statements over as few policies as IAM's size limits allow.
 *
 * Values that a first preview may not know go in policies of their own, because one of them would hide its whole
 * document from a policy pack. The two inline policies have fixed shares of the limit, so no order of updates can
 * overflow it.
 */
export function planPolicies(statements: readonly Statement[]): PolicyPlan[] {
  const singles = statements.flatMap(
    (statement) =>
      statement.Resource?.map((resource): Statement => ({ ...statement, Resource: [resource] })) ?? [statement],
  );
  const linked = new Set(singles.filter((statement) => holdsDeferred(statement)));
  return [
    ...pack(
      "grants",
      singles.filter((statement) => !linked.has(statement)),
      MANAGED_POLICY_LIMIT,
    ),
    ...pack("linked-grants", [...linked], INLINE_POLICIES_LIMIT - MANAGED_POLICY_LIMIT),
  ];
}

/** Fills an inline policy and then managed ones. Statements that differ only in their resource become one. */
function pack(name: string, singles: Statement[], inlineLimit: number): PolicyPlan[] {
  const plans: PolicyPlan[] = [];
  const seen = new Set<string>();
  const open = new Map<unknown, Statement>();
  let room = 0;
  for (const single of singles) {
    const { Resource: [resource] = [], ...rest } = single;
    const kind = holdsDeferred(rest) ? single : stringify(rest, LONGEST_SCOPE);
    if (typeof kind === "string" && !(resource instanceof Deferred)) {
      const text = stringify(single, LONGEST_SCOPE);
      if (seen.has(text)) continue;
      seen.add(text);
    }
    const merged = resource === undefined ? undefined : open.get(kind)?.Resource;
    if (merged && resource !== undefined && sizeOf(resource) <= room) {
      merged.push(resource);
      room -= sizeOf(resource);
      continue;
    }
    if (sizeOf(single) > room) {
      const inline = plans.length === 0;
      plans.push({ name: inline ? name : `${name}-${plans.length + 1}`, inline, statements: [] });
      room = (inline ? inlineLimit : MANAGED_POLICY_LIMIT) - EMPTY_DOCUMENT_SIZE;
      open.clear();
    }
    plans.at(-1)?.statements.push(single);
    open.set(kind, single);
    room -= sizeOf(single);
  }
  return plans;
}
