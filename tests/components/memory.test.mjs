import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { isAllowed } from "../../dist/local/iam/index.js";
import { deploy } from "../support/deploy.mjs";
import { assertProblems, read } from "../support/trees.mjs";

const step = { AppendToPrompt: "Keep allergies.", ModelId: "amazon.nova-pro-v1:0" };
const InvocationConfiguration = {
  TopicArn: "arn:aws:sns:us-east-1:123456789012:jobs",
  PayloadDeliveryBucketName: "jobs",
};

describe("memory", () => {
  it("takes every strategy, in either casing", async () => {
    const TriggerConditions = [
      { MessageBasedTrigger: { MessageCount: 5 } },
      { TokenBasedTrigger: { TokenCount: 500 } },
    ];
    const strategies = [
      { SemanticMemoryStrategy: { Name: "Facts", Namespaces: ["/facts/{actorId}"] } },
      { summaryMemoryStrategy: { name: "recap" } },
      "userPreference",
      { EpisodicMemoryStrategy: { Namespaces: "/e/{actorId}", ReflectionConfiguration: { Namespaces: "/e" } } },
      { CustomMemoryStrategy: { Name: "diet", Configuration: { SemanticOverride: { Extraction: step } } } },
      {
        CustomMemoryStrategy: {
          Configuration: { SelfManagedConfiguration: { InvocationConfiguration, TriggerConditions } },
        },
      },
    ];
    const stack = await deploy({ memory: { chat: { strategies } } });
    const made = stack.all("AgentcoreMemoryStrategy");
    assert.deepEqual(
      made.map(({ name, type, configuration }) => `${name} ${configuration?.type ?? type}`),
      [
        "Facts SEMANTIC",
        "recap SUMMARIZATION",
        "userPreference USER_PREFERENCE",
        "episodic EPISODIC",
        "diet SEMANTIC_OVERRIDE",
        "custom SELF_MANAGED",
      ],
    );
    assert.deepEqual(made[0].namespaceTemplates, ["/facts/{actorId}"]);
    assert.deepEqual(made[3].reflectionConfiguration, { namespaceTemplates: ["/e"] });
    assert.deepEqual(made[5].configuration.selfManagedConfiguration.triggerConditions, {
      messageBasedTrigger: { messageCount: 5 },
      tokenBasedTrigger: { tokenCount: 500 },
    });
    assert.deepEqual(stack.granted("shop.memory.chat", "bedrock:InvokeModel"), [
      "arn:aws:bedrock:*::foundation-model/amazon.nova-pro-v1:0",
    ]);
  });

  it("refuses made-up placeholders and settings, and what would clash", () => {
    const memory = {
      a: { strategies: [{ SemanticMemoryStrategy: { Namespaces: ["/users/{userId}"] } }] },
      b: { strategies: [{ CustomMemoryStrategy: { Configuration: { model: "x" } } }] },
      c: { strategies: ["semantic", { SemanticMemoryStrategy: { Name: "More" } }] },
      "bot-memory": {},
    };
    assertProblems(read({ memory, agents: { bot: { memory: {} } } }), {
      "memory.a.strategies[0].semanticMemoryStrategy.namespaces[0]": /\{actorId\} \(the user\)/,
      "memory.b.strategies[0].customMemoryStrategy.configuration.model": /unknown key/,
      "memory.c.strategies[1]": /second SEMANTIC/,
      "memory.bot-memory": /so does agents\.bot\.memory/,
    });
  });

  it("raises an expiry that the provider would refuse, and says so", async () => {
    const stack = await deploy({ memory: { chat: { expiration: 3 } } });
    assert.equal(stack.one("AgentcoreMemory").eventExpiryDuration, 7);
    assert.match(stack.warnings.join(), /kept for 7 days, not 3/);
  });

  it("is open only to the agents that were given it, under the stack-wide key and tags", async () => {
    const agents = { a: { memory: "chat" }, b: { memory: {} } };
    const stack = await deploy({ kmsKey: "alias/shop", tags: { team: "x" }, memory: { chat: {} }, agents });
    const { arn, encryptionKeyArn, tags } = stack.one("AgentcoreMemory", "shop.memory.chat");
    const mayWrite = (key) =>
      isAllowed(stack.store, stack.one("Role", `shop.agent.${key}`).arn, "bedrock-agentcore:CreateEvent", arn);
    assert.deepEqual(["a", "b"].map(mayWrite), [true, false]);
    assert.deepEqual(stack.granted("shop.memory.chat", "kms:Decrypt"), [encryptionKeyArn]);
    assert.deepEqual(tags, { team: "x" });
  });

  it("uses an existing one without creating any", async () => {
    const arn = "arn:aws:bedrock-agentcore:us-east-1:123456789012:memory/old-AbCdE12345";
    const stack = await deploy({ memory: { old: { arn } }, agents: { a: { memory: "old" }, b: { memory: arn } } });
    assert.deepEqual(stack.all("AgentcoreMemory"), []);
    assert.deepEqual(stack.granted("shop.agent", "bedrock-agentcore:CreateEvent"), [arn, arn]);
    const ids = stack.all("AgentcoreAgentRuntime").map((it) => it.environmentVariables.BEDROCK_AGENTCORE_MEMORY_ID);
    assert.deepEqual(ids, ["old-AbCdE12345", "old-AbCdE12345"]);
  });
});
