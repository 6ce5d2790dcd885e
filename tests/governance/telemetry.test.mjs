import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { assertProblems, read } from "../support/trees.mjs";
import { treeWith } from "./support.mjs";

const everywhere = (settings) =>
  treeWith(settings, { agents: { bot: { gateway: "default", ...settings } }, memory: { notes: settings } });

describe("logs and tracing", () => {
  it("are off by default", async () => {
    assert.deepEqual((await deploy(everywhere({}))).all("LogDeliverySource"), []);
  });

  it("record an agent's prompts only when asked to by name", async () => {
    const stack = await deploy(everywhere({ logs: { retentionInDays: 30 } }));
    const sources = ["gateway", "memory", "agent"].map((kind) => stack.all("LogDeliverySource", `shop.${kind}`).length);
    assert.deepEqual(sources, [1, 1, 0]);
    assert.equal(JSON.parse(stack.one("Invocation").input).retentionInDays, 30);
    assertProblems(read(everywhere({ logs: true })), { "agents.bot.logs": /requests: true/ });
  });

  it("refuse a period that CloudWatch lacks", () => {
    const paths = ["gateways.default", "agents.bot", "memory.notes"].map((at) => [
      `${at}.logs.retentionInDays`,
      /1, 3, 5/,
    ]);
    assertProblems(read(everywhere({ logs: { retentionInDays: 2 } })), Object.fromEntries(paths));
  });

  it("reach a log group and X-Ray from a gateway, an agent and a memory", async () => {
    const stack = await deploy(
      everywhere({ logs: { requests: true, retentionInDays: 30, kmsKey: "alias/logs" }, tracing: true }),
    );
    const subjects = {
      "gateway.default": stack.one("AgentcoreGateway").gatewayArn,
      "agent.bot": stack.one("AgentcoreAgentRuntime").agentRuntimeArn,
      "memory.notes": stack.one("AgentcoreMemory").arn,
    };
    for (const [name, arn] of Object.entries(subjects)) {
      const group = stack.one("LogGroup", `shop.${name}`);
      assert.equal(group.retentionInDays, 30);
      assert.match(group.kmsKeyId, /:key\//);
      assert.equal(stack.one("LogResourcePolicy", `shop.${name}`).resourceArn, group.arn);
      const routes = stack.all("LogDelivery", `shop.${name}`).map(({ deliverySourceName, deliveryDestinationArn }) => {
        const source = stack.all("LogDeliverySource").find((it) => it.name === deliverySourceName);
        const end = stack.all("LogDeliveryDestination").find((it) => it.arn === deliveryDestinationArn);
        return [
          source.resourceArn,
          source.logType,
          end.deliveryDestinationConfiguration?.destinationResourceArn ?? end.deliveryDestinationType,
        ];
      });
      assert.deepEqual(routes, [
        [arn, "APPLICATION_LOGS", group.arn],
        [arn, "TRACES", "XRAY"],
      ]);
    }
    const { retentionInDays, kmsKeyId } = JSON.parse(stack.one("Invocation").input);
    assert.deepEqual([retentionInDays, kmsKeyId], [30, stack.one("LogGroup", "shop.agent.bot").kmsKeyId]);
  });
});
