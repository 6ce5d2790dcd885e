import { isDeepStrictEqual } from "node:util";
import type { TypeAndId } from "@cedar-policy/cedar-wasm/nodejs";
import { actionsOf, cedar } from "../../cedar";
import { KEY_ARN } from "../arns";
import { invalid, refuse } from "../errors";
import { between, has, matches, oneOf, size } from "../fields";
import { parentOf, siblingsOf } from "../references";
import { type Context, type Rules, rules } from "../rules";
import { TYPES } from "../types";
import { agentcoreArn, idOf, NAME, TAGS } from "./common";

const MAX_RATE_LIMITS = 50;
const DIMENSION = /^(targetName|toolName|qualifiedModelId|\$\.context\.(iam\.(principal|sourceIdentity)|jwt\..+))$/;

const policyEngine = rules<{ name: string }>({
  type: TYPES.policyEngine,
  naming: { property: "name", conflict: "ConflictException" },
  fields: { name: NAME, encryptionKeyArn: KEY_ARN, ...TAGS },
  createOnly: ["encryptionKeyArn"],
  identify({ name }, { place, entropy }) {
    const id = idOf(name, entropy);
    return { id, policyEngineId: id, policyEngineArn: agentcoreArn(place, `policy-engine/${id}`) };
  },
  dependents: () => [
    {
      type: TYPES.cedarPolicy,
      property: "policyEngineId",
      refusal: "ConflictException: The policy engine still has policies. Delete them first.",
    },
  ],
});

/** AWS checks a policy against the gateway that it names, which must have the policy's targets by then. */
function verifyStatement(statement: string, { store }: Context): void {
  const parsed = cedar().policyToJson(statement);
  if (parsed.type === "failure") return invalid(`The statement is not one Cedar policy: ${parsed.errors[0]?.message}`);
  const { resource } = parsed.json;
  const actions = actionsOf(parsed.json);
  if (resource.op === "All") invalid("A policy's resource must be a gateway, or the type AgentCore::Gateway.");
  if (!("entity" in resource)) return actions && invalid("A policy that names actions must name its gateway.");
  const [gateway] = store.where(TYPES.gateway, "gatewayArn", (resource.entity as TypeAndId).id);
  if (!gateway) return;
  const targets = store.where(TYPES.target, "gatewayIdentifier", gateway.id).map(({ state }) => state.name);
  const unknown = actions?.find((id) => !["Mcp", "CallTool", ...targets].includes(id.split("___")[0]));
  if (unknown) invalid(`unrecognized action AgentCore::Action::"${unknown}"`);
}

const cedarPolicy = rules<{ name: string; policyEngineId: string; definition: { cedar: { statement: string } } }>({
  type: TYPES.cedarPolicy,
  naming: { property: "name", within: "policyEngineId", conflict: "ConflictException" },
  required: ["definition", "policyEngineId"],
  fields: {
    name: NAME,
    definition: has("cedar"),
    "definition.cedar": has("statement"),
    "definition.cedar.statement": size(35, 10_000),
    validationMode: oneOf("FAIL_ON_ANY_FINDINGS", "IGNORE_ALL_FINDINGS"),
  },
  createOnly: ["policyEngineId"],
  identify({ name, policyEngineId }, { place, entropy }) {
    const id = idOf(name, entropy);
    return { id, policyId: id, policyArn: agentcoreArn(place, `policy-engine/${policyEngineId}/policy/${id}`) };
  },
  verify({ policyEngineId, definition }, context) {
    parentOf(context, TYPES.policyEngine, policyEngineId);
    verifyStatement(definition.cedar.statement, context);
  },
});

const rateLimit = rules<{ gatewayIdentifier: string; rateLimitId?: string; dimensionKeys: string[] }>({
  type: TYPES.rateLimit,
  required: ["gatewayIdentifier", "dimensionKeys", "entries"],
  fields: {
    dimensionKeys: size(1, 10),
    "dimensionKeys.*": matches(DIMENSION),
    entries: size(1, 1000),
    "entries.*": has("dimensions"),
    ...Object.fromEntries(
      ["requests", "tokens", "connections"].flatMap((measure) => [
        [`entries.*.${measure}.*.rate`, between(0, 10_000_000)],
        [`entries.*.${measure}.*.period`, oneOf("second", "minute")],
      ]),
    ),
  },
  createOnly: ["gatewayIdentifier", "dimensionKeys", "rateLimitId"],
  identify(state, { entropy }) {
    const rateLimitId = state.rateLimitId ?? entropy.slice(0, 10);
    return { id: `${state.gatewayIdentifier}|${rateLimitId}`, rateLimitId, status: "ACTIVE" };
  },
  verify(state, context, previous) {
    parentOf(context, TYPES.gateway, state.gatewayIdentifier);
    const others = siblingsOf(context, TYPES.rateLimit, state, "gatewayIdentifier");
    const idIsTaken = !previous && context.store.get(TYPES.rateLimit, state.id);
    if (idIsTaken || others.some(({ dimensionKeys }) => isDeepStrictEqual(dimensionKeys, state.dimensionKeys))) {
      refuse("ConflictException", "The gateway already has a rate limit with this id or these dimension keys.");
    }
    if (others.length >= MAX_RATE_LIMITS) {
      refuse("ServiceQuotaExceededException", `A gateway can have at most ${MAX_RATE_LIMITS} rate limits.`);
    }
  },
});

export const GOVERNANCE_RULES: Rules[] = [policyEngine, cedarPolicy, rateLimit];
