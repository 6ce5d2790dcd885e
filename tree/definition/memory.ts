import { BEDROCK_MODEL, arnFormat, description, kmsKey, ownTags } from "./common";
import { role } from "./role";
import {
  type Fields,
  type RecordShape,
  type TextShape,
  choice,
  either,
  flag,
  integer,
  list,
  optional,
  record,
  required,
  text,
} from "./shapes";
import { telemetry } from "./telemetry";

export const memoryArn: TextShape = text({
  format: arnFormat(
    "bedrock-agentcore",
    String.raw`[a-z0-9-]+:\d{12}:memory/[\w-]+`,
    "a memory's ARN, such as arn:aws:bedrock-agentcore:us-east-1:123456789012:memory/chat-AbCdE12345",
  ),
});

export const bucketName: TextShape = text({
  format: { pattern: /^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/, expected: "a bucket's name, not its ARN or URL" },
});

const namespace = list(
  text({
    max: 512,
    format: {
      pattern: /^([\w/:-]|\{(actorId|sessionId|memoryStrategyId)\})+$/,
      expected:
        "letters, digits and _-/: with no placeholder but {actorId} (the user), {sessionId} and {memoryStrategyId}",
    },
  }),
  { min: 1, max: 1 },
);

const namespaces: Fields = {
  namespaces: optional(namespace, "The one path that records are kept under. By default each actor has their own."),
  namespaceTemplates: optional(namespace, "AWS's newer name for `namespaces`."),
};

const strategyFields: Fields = {
  name: optional(
    text({
      plain: true,
      format: { pattern: /^[A-Za-z]\w{0,47}$/, expected: "a letter and up to 47 letters, digits and underscores" },
    }),
    "Defaults to its kind. Changing it replaces the strategy, and loses its records.",
  ),
  description: description(4096),
  ...namespaces,
};

const promptFields: Fields = {
  appendToPrompt: required(text({ max: 30_000 }), "Instructions for this step."),
  modelId: required(
    text({ format: BEDROCK_MODEL }),
    "The Bedrock model or inference profile that runs it, which the memory's role may call.",
  ),
};
const step = record("MemoryStep", "A step of a strategy, with your own prompt and model.", promptFields);
const consolidation = optional(step, "How new records are merged with old ones.");
const steps: Fields = { extraction: optional(step, "How records are drawn from events."), consolidation };
const override = record("MemoryOverride", "Changes to a built-in strategy.", steps);

const trigger = record("MemoryTrigger", "When your pipeline is called.", {
  messageBasedTrigger: optional(
    record("MessageTrigger", "After a number of messages.", {
      messageCount: required(integer({ min: 1, max: 50 }), "How many."),
    }),
    "After a number of messages.",
  ),
  tokenBasedTrigger: optional(
    record("TokenTrigger", "After a number of tokens.", {
      tokenCount: required(integer({ min: 100, max: 500_000 }), "How many."),
    }),
    "After a number of tokens.",
  ),
  timeBasedTrigger: optional(
    record("TimeTrigger", "After a pause.", {
      idleSessionTimeout: required(integer({ min: 10, max: 3000 }), "Its length in seconds."),
    }),
    "After a pause.",
  ),
});

const selfManaged = record("SelfManagedMemory", "A pipeline of your own that makes the records.", {
  invocationConfiguration: required(
    record("MemoryDelivery", "Where events are handed over. The memory's role may write to both.", {
      topicArn: required(
        text({ format: arnFormat("sns", String.raw`[a-z0-9-]+:\d{12}:[\w.-]+`, "an SNS topic's ARN") }),
        "The topic that is told of each batch.",
      ),
      payloadDeliveryBucketName: required(bucketName, "The bucket that each batch is written to."),
    }),
    "Where events are handed over.",
  ),
  triggerConditions: optional(list(trigger, { min: 1, max: 3 }), "When it is called. AWS has a default for each kind."),
  historicalContextWindowSize: optional(
    integer({ min: 0, max: 50 }),
    "How many earlier messages come with a batch.",
    4,
  ),
});

const configuration = record("CustomStrategyConfiguration", "What a custom strategy does. Give one key.", {
  semanticOverride: optional(override, "Keeps facts."),
  summaryOverride: optional(record("SummaryOverride", "Changes to summaries.", { consolidation }), "Keeps summaries."),
  userPreferenceOverride: optional(override, "Keeps preferences."),
  episodicOverride: optional(
    record("EpisodicOverride", "Changes to episodes.", {
      ...steps,
      reflection: required(
        record("ReflectionStep", "The step that draws lessons from episodes.", { ...promptFields, ...namespaces }),
        "How lessons are drawn from episodes.",
      ),
    }),
    "Keeps episodes.",
  ),
  selfManagedConfiguration: optional(selfManaged, "Hands events to a pipeline of your own."),
});

const builtIn = record("BuiltInStrategy", "A strategy that AWS runs.", strategyFields);

const strategy = record("MemoryStrategy", "One way to turn events into lasting records. Give one key.", {
  semanticMemoryStrategy: optional(builtIn, "Keeps facts."),
  summaryMemoryStrategy: optional(builtIn, "Keeps a summary of each session."),
  userPreferenceMemoryStrategy: optional(builtIn, "Keeps each user's preferences."),
  episodicMemoryStrategy: optional(
    record("EpisodicStrategy", "A strategy that keeps episodes.", {
      ...strategyFields,
      reflectionConfiguration: optional(
        record("Reflections", "Where lessons from episodes are kept.", namespaces),
        "Where lessons are kept: the episodes' namespace, or the start of it.",
      ),
    }),
    "Keeps episodes, and lessons drawn from them.",
  ),
  customMemoryStrategy: optional(
    record("CustomStrategy", "A strategy with your own prompts, models or pipeline.", {
      ...strategyFields,
      configuration: required(configuration, "What it does."),
    }),
    "Uses your own prompts, models or pipeline.",
  ),
});

export const memory: RecordShape = record("MemorySettings", "What agents remember of their conversations.", {
  arn: optional(memoryArn, "An existing memory to use. Nothing is created, and it is never changed or deleted."),
  expiration: optional(
    integer({ min: 3, max: 365 }),
    "Days for which events are kept; 30 by default. Under 7 becomes 7, the least that the AWS provider takes.",
  ),
  encryptionKey: optional(kmsKey, "A KMS key, in place of the stack-wide one. Changing it replaces the memory."),
  strategies: optional(
    list(either(choice(["semantic", "summary", "userPreference", "episodic"], { plain: true }), strategy), { max: 6 }),
    "How events become lasting records. Each built-in kind may appear once; its bare name takes the defaults.",
  ),
  deletionProtection: optional(
    flag({ plain: true }),
    "Unless this was deployed as `false`, whatever would delete or replace the memory or a strategy fails.",
  ),
  description: description(1200),
  ...telemetry,
  role,
  tags: ownTags,
});
