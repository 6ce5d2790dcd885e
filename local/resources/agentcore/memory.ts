import { KEY_ARN, ROLE_ARN } from "../arns";
import { invalid, refuse } from "../errors";
import { between, matches, oneOf, size } from "../fields";
import { verifyKey } from "../kms";
import { parentOf, siblingsOf } from "../references";
import { type Rules, rules } from "../rules";
import { TYPES } from "../types";
import { agentcoreArn, idOf, NAME, roleValidationFailed, TAGS, verifyRole } from "./common";

interface Memory {
  name: string;
  arn: string;
  encryptionKeyArn?: string;
  memoryExecutionRoleArn?: string;
  indexedKeys?: { key: string }[];
}

const MAX_STRATEGIES = 6;
const NAMESPACE = matches(/^([\w/:-]|\{(actorId|sessionId|memoryStrategyId)\})+$/);

function dropsIndexedKey(before: Memory, { indexedKeys = [] }: Memory): boolean {
  if (!Array.isArray(indexedKeys)) return false;
  return (before.indexedKeys ?? []).some(({ key }) => !indexedKeys.some((kept) => kept.key === key));
}

const memory = rules<Memory>({
  type: TYPES.memory,
  naming: { property: "name", conflict: "ConflictException" },
  required: ["eventExpiryDuration"],
  fields: {
    name: NAME,
    description: size(1, 4096),
    eventExpiryDuration: between(7, 365),
    encryptionKeyArn: KEY_ARN,
    memoryExecutionRoleArn: ROLE_ARN,
    ...TAGS,
  },
  createOnly: (before, after) => ["encryptionKeyArn", ...(dropsIndexedKey(before, after) ? ["indexedKeys"] : [])],
  identify({ name }, { place, entropy }) {
    const id = idOf(name, entropy);
    return { id, arn: agentcoreArn(place, `memory/${id}`) };
  },
  verify({ arn, encryptionKeyArn, memoryExecutionRoleArn }, context) {
    verifyRole(context, memoryExecutionRoleArn, arn);
    if (encryptionKeyArn) verifyKey(context, encryptionKeyArn);
  },
  dependents: () => [{ type: TYPES.strategy, property: "memoryId" }],
  iamRaces: ({ memoryExecutionRoleArn: role }) => (role ? [`ValidationException: ${roleValidationFailed(role)}`] : []),
});

interface Strategy {
  name: string;
  type: string;
  memoryId: string;
  configuration?: Record<string, unknown>;
  reflectionConfiguration?: object;
}

/** A custom strategy keeps its kind, and no step can be taken from a strategy. */
function fixedSettings(before: Strategy, after: Strategy): string[] {
  const [old, next] = [before.configuration ?? {}, after.configuration ?? {}];
  const losesStep = ["extraction", "consolidation", "reflection"].some((step) => old[step] && !next[step]);
  return [
    ...["type", "memoryId"],
    ...(losesStep || old.type !== next.type ? ["configuration"] : []),
    ...(after.reflectionConfiguration ? [] : ["reflectionConfiguration"]),
  ];
}

const strategy = rules<Strategy>({
  type: TYPES.strategy,
  naming: { property: "name", within: "memoryId", conflict: "ConflictException" },
  required: ["memoryId", "type"],
  fields: {
    name: NAME,
    type: oneOf("SEMANTIC", "SUMMARIZATION", "USER_PREFERENCE", "EPISODIC", "CUSTOM"),
    namespaceTemplates: size(1, 1),
    "namespaceTemplates.*": NAMESPACE,
    "namespaces.*": NAMESPACE,
  },
  createOnly: fixedSettings,
  identify({ name }, { entropy }) {
    const id = idOf(name, entropy);
    return { id, memoryStrategyId: id };
  },
  verify(state, context) {
    parentOf(context, TYPES.memory, state.memoryId);
    if ((state.type === "CUSTOM") !== Boolean(state.configuration)) {
      invalid("A CUSTOM strategy needs a configuration, and no other type takes one.");
    }
    const others = siblingsOf(context, TYPES.strategy, state, "memoryId");
    if (state.type !== "CUSTOM" && others.some(({ type }) => type === state.type)) {
      invalid(`A memory can have only one strategy of type ${state.type}.`);
    }
    if (others.length >= MAX_STRATEGIES) {
      refuse("ServiceQuotaExceededException", `A memory can have at most ${MAX_STRATEGIES} strategies.`);
    }
  },
});

export const MEMORY_RULES: Rules[] = [memory, strategy];
