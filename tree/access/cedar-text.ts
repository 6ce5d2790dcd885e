import { isDeepStrictEqual } from "node:util";
import type { PolicyJson } from "@cedar-policy/cedar-wasm/nodejs";
import type { Site } from "../site";
import { quote, suggest } from "../suggest";
import { qualifiedName } from "../tools";
import { type Selection, toolsIn } from "../tools/selection";
import { ACTION, GATEWAY, INPUT, cedar, idsIn, nodesOf } from "./cedar";
import { type Governed, type Rule, actionIdOf } from "./rule";
import { ALL_TOOLS, schemaOf } from "./schema";
import { CedarSource } from "./source";

const MAX_POLICIES = 1000;

/** A policy that the user wrote in Cedar. */
export interface WrittenRule extends Rule {
  text: string;
  source: CedarSource;
  /** Where in the source it starts. */
  start: number;
}

/** Reads the policies in one text or file. */
export function readCedar(written: string, gateway: Governed, site: Site): WrittenRule[] | undefined {
  const source = CedarSource.read(written, site);
  if (!source) return undefined;
  const parts = cedar().policySetTextToParts(source.text);
  if (parts.type === "failure") {
    for (const error of parts.errors) source.report("error", error);
    return undefined;
  }
  for (const template of parts.policy_templates) {
    source
      .siteAt(source.text.indexOf(template))
      .error("is a template, which AWS does not take. Write plain `resource` for this gateway, and no ?principal.");
  }
  const count = parts.policies.length + parts.policy_templates.length;
  if (count === 0) return site.error("holds no policy. Write one, or remove this entry.");
  if (count > MAX_POLICIES) return site.error(`holds ${count} policies; AWS takes ${MAX_POLICIES}. Merge some.`);
  return parts.policies.flatMap((text) => {
    const start = source.text.indexOf(text);
    const parsed = cedar().policyToJson(text);
    if (parsed.type === "failure") {
      for (const error of parsed.errors) source.report("error", error, start);
      return [];
    }
    const { json: policy } = parsed;
    return { policy, site: source.siteAt(start), tools: toolsInScope(policy, gateway), text, source, start };
  });
}

function toolsInScope({ action }: PolicyJson, { tools }: Governed): Selection[] {
  const ids = new Set(idsIn(action, ACTION));
  const isGroup = (name: string): boolean =>
    action.op === "All" || (action.op === "in" && [name, ...ALL_TOOLS].some((id) => ids.has(id)));
  return tools.flatMap((target): Selection[] => {
    if (isGroup(target.name)) return toolsIn(target);
    if (target.tools) return toolsIn(target).filter(({ name = "" }) => ids.has(name));
    return [...ids].filter((id) => id.startsWith(qualifiedName(target.name, ""))).map((name) => ({ target, name }));
  });
}

/** Has Cedar check policies against the gateway's tools, as AWS would minutes into a deployment. */
export function validate(rules: WrittenRule[], gateway: Governed): void {
  if (rules.length === 0) return;
  const actions = [
    ...ALL_TOOLS,
    ...gateway.tools.flatMap((target) => [{ target }, ...toolsIn(target)].map(actionIdOf)),
  ];
  const listed = new Set(actions);
  const prefixes = gateway.tools.filter(({ tools }) => !tools).map(({ name }) => qualifiedName(name, ""));
  const isUnlisted = (id: string): boolean => prefixes.some((prefix) => id.startsWith(prefix));
  const sound = rules.filter((rule) => {
    const unknown = idsIn(rule.policy, ACTION).filter((id) => !listed.has(id) && !isUnlisted(id));
    for (const id of unknown) {
      const site = rule.source.siteAt(rule.start + Math.max(0, rule.text.indexOf(`"${id}"`)));
      site.error(`${quote(id)} is not a tool of this gateway. ${suggest(id, [...listed])}`);
    }
    return checkBeyondTypes(rule) && unknown.length === 0;
  });
  const unlisted = sound.flatMap(({ policy }) => idsIn(policy, ACTION)).filter(isUnlisted);
  const texts = sound.map(({ text }) => text);
  const answer = cedar().validate({
    schema: schemaOf(gateway, texts.join("\n"), unlisted),
    policies: { staticPolicies: { ...texts } as Record<number, string> },
  });
  if (answer.type === "failure") throw new Error(answer.errors[0]?.message);
  // Cedar finds a fault once for every tool that it concerns.
  const reported = new Set<string>();
  for (const { policyId, error } of answer.validationErrors) {
    const place = `${policyId} ${error.sourceLocations?.[0]?.start}`;
    const { source, start } = sound[Number(policyId)] as WrittenRule;
    if (!reported.has(place)) source.report("error", error, start);
    reported.add(place).add(policyId);
  }
  for (const { policyId, error } of answer.validationWarnings) {
    const { source, start, tools } = sound[Number(policyId)] as WrittenRule;
    if (!reported.has(policyId) && tools.every(({ tool }) => tool)) source.report("warn", error, start);
    reported.add(policyId);
  }
}

/** Refuses what is well typed, yet would make a policy do nothing or something else. */
function checkBeyondTypes({ policy, tools, site }: Rule): boolean {
  const faults: string[] = [];
  if (idsIn(policy, GATEWAY).length > 0) {
    faults.push("names a gateway by its ARN. Write plain `resource`: it becomes this gateway when that is deployed.");
  } else if (policy.resource.op !== "All" && !isDeepStrictEqual(policy.resource, { op: "is", entity_type: GATEWAY })) {
    faults.push("can have no resource but this gateway. Write plain `resource`.");
  }
  const nodes = nodesOf(policy.conditions);
  if (nodes.some(({ Value }) => typeof Value === "number" && !Number.isSafeInteger(Value))) {
    faults.push(`holds a number that would be rounded. Keep within ±${Number.MAX_SAFE_INTEGER}.`);
  }
  const used = nodes.flatMap(({ left, attr }) => (attr && isDeepStrictEqual(left, INPUT) ? [attr].flat()[0] : []));
  if (used.length > 0 && tools.length > 0 && tools.every(({ tool }) => tool)) {
    const known = [...new Set(tools.flatMap(({ tool }) => Object.keys(tool?.inputSchema.properties ?? {})))];
    for (const name of new Set(used as string[])) {
      if (!known.includes(name)) faults.push(`${quote(name)} is not an argument of its tools. ${suggest(name, known)}`);
    }
  }
  for (const fault of faults) site.error(fault);
  return faults.length === 0;
}
