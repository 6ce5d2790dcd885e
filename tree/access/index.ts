import type { PolicyJson } from "@cedar-policy/cedar-wasm/nodejs";
import type { GatewaySettings } from "../generated/types";
import type { Site } from "../site";
import { action, statementOf, withinStack } from "./cedar";
import { readCedar, validate } from "./cedar-text";
import { type Governed, type PolicySpec, type Rule, actionIdOf } from "./rule";
import { readShortForm } from "./short-form";

export interface AccessSpec {
  mode: NonNullable<GatewaySettings["policyMode"]>;
  policies: (PolicySpec & { /** For a permit, all that it can allow. */ actions: string[] })[];
}

const MAX_POLICIES = 1000;
const MAX_STATEMENT = 10_000;
/** How much of a statement its list of tools may take. */
const MAX_ACTION_CHARACTERS = 4000;
const LONGEST_GATEWAY_ARN = "x".repeat(140);
const LONGEST_CALLER = "x".repeat(110);

export function readAccess(
  { policies: written, policyMode }: GatewaySettings,
  gateway: Governed,
  site: Site,
): AccessSpec | undefined {
  if (!written) return policyMode && site.at("policyMode").error("has no effect without policies. Remove it.");
  const at = site.at("policies");
  const errorsBefore = countErrors(site);
  const inCedar = written.flatMap((entry, index) =>
    typeof entry === "string" ? (withinStack(at.at(index), () => readCedar(entry, gateway, at.at(index))) ?? []) : [],
  );
  withinStack(at, () => validate(inCedar, gateway));
  const short = written.flatMap((entry, index) =>
    typeof entry === "object" ? readShortForm(entry, gateway, at.at(index)) : [],
  );
  if (countErrors(site) > errorsBefore) return undefined;
  const policies = [...inCedar, ...short].flatMap((rule) => withinStack(rule.site, () => policiesOf(rule)) ?? []);
  if (policies.length > MAX_POLICIES)
    at.error(`make ${policies.length} policies; AWS takes ${MAX_POLICIES}. Merge some.`);
  return { mode: policyMode ?? "ENFORCE", policies };
}

const countErrors = ({ report }: Site): number => report.problems.filter(({ severity }) => severity === "error").length;

/**
 * A permit is held to the tools that exist now. A forbid can be created only after its tool, and is deleted before it,
 * so a permit for "any action" would leave that tool open in between.
 */
function policiesOf({ policy, callers, tools, site }: Rule): AccessSpec["policies"] {
  const policies =
    policy.effect === "forbid"
      ? [{ policy, actions: [] }]
      : inBatches([...new Set(tools.map(actionIdOf))].sort()).map((actions) => ({
          policy: heldTo(policy, actions),
          callers,
          actions,
        }));
  const standIns = callers && [...callers.agents, ...callers.roles].map(() => LONGEST_CALLER);
  const length = Math.max(0, ...policies.map((it) => statementOf(it.policy, LONGEST_GATEWAY_ARN, standIns).length));
  if (length > MAX_STATEMENT)
    site.error(`makes a policy of ${length} characters; AWS takes ${MAX_STATEMENT}. Split it.`);
  return policies;
}

function heldTo(policy: PolicyJson, ids: string[]): PolicyJson {
  return policy.action.op === "==" ? policy : { ...policy, action: { op: "in", entities: ids.map(action) } };
}

function inBatches(ids: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const id of ids) {
    const size = `AgentCore::Action::"${id}", `.length;
    if (size > room) {
      batches.push([]);
      room = MAX_ACTION_CHARACTERS;
    }
    batches.at(-1)?.push(id);
    room -= size;
  }
  return batches;
}
