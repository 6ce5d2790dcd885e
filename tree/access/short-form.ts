import type { Expr, PolicyJson } from "@cedar-policy/cedar-wasm/nodejs";
import type { AccessRule, ArgumentLimit } from "../generated/types";
import { sortedEntries } from "../section";
import type { Site } from "../site";
import { quote, suggest } from "../suggest";
import { type Selection, select, toolsIn } from "../tools/selection";
import { INPUT, PRINCIPALS, allOf, attribute, condition, isAmong, literal } from "./cedar";
import type { Governed, Rule } from "./rule";

const DECIMAL = /^-?\d{1,14}(\.\d{1,4})?$/;
const COMPARISONS = { min: [">=", "greaterThanOrEqual"], max: ["<=", "lessThanOrEqual"] } as const;

/** The permits that a rule stands for: one, or with `arguments` one for each tool, whose types may differ. */
export function readShortForm(written: AccessRule, gateway: Governed, site: Site): Rule[] {
  const { agents = [], roles = [], claims = {}, arguments: limits } = written;
  checkCallers(written, gateway, site);
  const tools = written.allow.flatMap((name, index) => {
    const found = name === "*" ? undefined : select(name, gateway.tools, site.at("allow", index));
    if (found) return found.name ? [found] : toolsIn(found.target);
    return name === "*" ? gateway.tools.flatMap(toolsIn) : [];
  });
  const { type } = gateway.authorizer;
  const policy: PolicyJson = {
    effect: "permit",
    principal: type === "NONE" ? { op: "All" } : { op: "is", entity_type: PRINCIPALS[type] },
    action: { op: "All" },
    resource: { op: "All" },
    conditions: sortedEntries(claims).map(([name, values]) => condition(hasClaim(name, values))),
  };
  const rule = { site, callers: agents.length + roles.length > 0 ? { agents, roles } : undefined };
  if (!limits) return [{ ...rule, policy, tools }];
  return tools.map((tool) => {
    const kept = sortedEntries(limits).map(([name, limit]) =>
      condition(keeps(name, limit, tool, site.at("arguments", name))),
    );
    return { ...rule, policy: { ...policy, conditions: [...policy.conditions, ...kept] }, tools: [tool] };
  });
}

function checkCallers(written: AccessRule, { authorizer: { type }, agentKeys }: Governed, site: Site): void {
  // YAML reads a key whose items are all commented out as absent, which must not open a rule to everyone.
  if (Boolean(written.agents ?? written.roles ?? written.claims) === Boolean(written.anyone)) {
    site.error("needs either the agents, roles or claims that it is for, or anyone: true.");
  }
  const needs = { agents: "AWS_IAM", roles: "AWS_IAM", claims: "CUSTOM_JWT" } as const;
  for (const key of ["agents", "roles", "claims"] as const) {
    if (!written[key] || needs[key] === type) continue;
    const fix = { AWS_IAM: "Use agents or roles", CUSTOM_JWT: "Use claims", NONE: "Give the gateway an authorizer" };
    site.at(key).error(`can match only behind ${needs[key]}, and this gateway's authorizer is ${type}. ${fix[type]}.`);
  }
  written.agents?.forEach((key, index) => {
    if (agentKeys.includes(key)) return;
    site.at("agents", index).error(`${quote(key)} is not a key of agents. ${suggest(key, agentKeys)}`);
  });
}

function hasClaim(name: string, values: string[]): Expr {
  const tag = { left: { Var: "principal" } as const, right: literal(name) };
  return allOf([{ hasTag: tag }, isAmong({ getTag: tag }, values.map(literal))]);
}

function keeps(name: string, limit: ArgumentLimit, tool: Selection, site: Site): Expr {
  const conditions: Expr[] = [{ has: { left: INPUT, attr: name } }];
  if (Object.keys(limit).length === 0) site.error("needs min, max or oneOf.");
  if ((limit.min ?? -Infinity) > (limit.max ?? Infinity))
    site.error("has min above max, so no call passes. Swap them.");
  const type = typeOf(name, limit, tool, site);
  if (!type) return allOf(conditions);
  const argument = attribute(INPUT, name);
  for (const key of ["min", "max"] as const) {
    if (limit[key] === undefined) continue;
    const right = valueOf(String(limit[key]), type, site.at(key));
    const [operator, method] = COMPARISONS[key];
    if (type === "integer") conditions.push({ [operator]: { left: argument, right } } as Expr);
    else if (type === "number") conditions.push({ [method]: [argument, right] });
    else site.at(key).error(`applies to numbers, and ${quote(name)} is a ${type}. Use oneOf.`);
  }
  const allowed = limit.oneOf?.map((value, index) => valueOf(value, type, site.at("oneOf", index)));
  return allOf(allowed ? [...conditions, isAmong(argument, allowed)] : conditions);
}

function typeOf(name: string, { min, max }: ArgumentLimit, selected: Selection, site: Site): string | undefined {
  if (!selected.tool) {
    const bounds = [min, max].filter((bound) => bound !== undefined);
    const type = bounds.length === 0 ? "string" : bounds.every(Number.isInteger) ? "integer" : "number";
    site.warn(
      `is taken to have the type ${type}, since only AWS can find out the tools of ${quote(selected.target.key)}. ` +
        "If it has another, write this rule in Cedar.",
    );
    return type;
  }
  const { properties = {} } = selected.tool.inputSchema;
  const type = Object.hasOwn(properties, name) ? properties[name]?.type : undefined;
  if (!type) return site.error(`is not an argument of ${selected.name}. ${suggest(name, Object.keys(properties))}`);
  if (type !== "object" && type !== "array") return type;
  return site.error(`is an ${type} in ${selected.name}, which the short form cannot limit. Write this rule in Cedar.`);
}

function valueOf(text: string, type: string, site: Site): Expr {
  if (type === "string") return literal(text);
  if (type === "boolean" && /^(true|false)$/.test(text)) return literal(text === "true");
  if (type === "integer" && /^-?\d{1,15}$/.test(text)) return literal(Number(text));
  if (type === "number" && DECIMAL.test(text)) return { decimal: [literal(text.includes(".") ? text : `${text}.0`)] };
  const expected = { boolean: "true or false", integer: "a whole number of up to 15 digits" }[type];
  site.error(`must be ${expected ?? "a number of up to 14 digits and 4 decimals"}, as the argument's type is ${type}.`);
  return literal(false);
}
