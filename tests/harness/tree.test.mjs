import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { Agent } from "pulumi-agentcore";
import { deploy } from "../support/deploy.mjs";
import { DISCOVERY_URL, assertProblems, read } from "../support/trees.mjs";
import { skillText } from "./support.mjs";

const model = { name: "us.amazon.nova-pro-v1:0" };
const openai = { name: "doubao", provider: "OpenAI", apiBase: "https://ark.example/api/v3", apiKey: "model-key" };
const JWT = { type: "CUSTOM_JWT", jwt: { discoveryUrl: DISCOVERY_URL, allowedClients: ["web"] } };
const tree = (harness, agent) => ({ agents: { helper: { harness: { model, ...harness }, ...agent } } });

describe("a harness in the tree", () => {
  const files = { "a/SKILL.md": skillText("tea"), "b/SKILL.md": skillText("tea"), "c/SKILL.md": skillText("Tea") };
  for (const [path, expected, harness, agent] of [
    ["harness.model", /required/, { model: undefined }],
    ["harness.model.name", /provider: openai/, { model: { name: "gpt-4o" } }],
    ["harness.model.name", /Bedrock model/, { model: { name: "anthropic.*" } }],
    ["harness.model.apiBase", /required with provider/, { model: { name: "gpt-4o", provider: "openai" } }],
    ["harness.model.apiKey", /not for Bedrock/, { model: { ...model, apiKey: "key" } }],
    ["harness.tools", /web_fetch/, { tools: "web_fetc" }],
    ["harness", /web_search needs .*VOLCENGINE_ACCESS_KEY/, { tools: ["web_search"] }],
    [
      "harness.mcpServers[0].endpoint",
      /without a user name/,
      { mcpServers: [{ endpoint: "https://me:pw@a.example" }] },
    ],
    ["harness.skills", /not a folder with a SKILL.md/, { skills: "./nowhere" }],
    ["harness.skills[1]", /as an earlier skill does/, { skills: ["./a", "b"] }],
    ["harness.skills", /c\/SKILL.md needs a name/, { skills: "./c" }],
    ["harness.skills", /is not a skill/, { skills: "ss-shop:tea" }],
    ["harness.skills", /space needs VOLCENGINE_ACCESS_KEY/, { skills: "ss-shop" }],
    ["harness.environment.MODEL_NAME", /set already/, { environment: { MODEL_NAME: "x" } }],
    ["harness.secrets.MODEL_API_KEY", /set already/, { model: openai, secrets: { MODEL_API_KEY: "x" } }],
    ["handler", /this agent is a harness/, {}, { handler: "agent.py" }],
    ["protocol", /must be HTTP/, {}, { protocol: "MCP" }],
    ["browser", /no tool for it/, {}, { browser: true }],
  ]) {
    it(`refuses ${JSON.stringify({ ...harness, ...agent })} at ${path}`, () => {
      assertProblems(read(tree(harness, agent), files), { [`agents.helper.${path}`]: expected });
    });
  }

  it("counts the variables that name its secret towards AWS's limit", () => {
    const environment = { AA: "x".repeat(1900), BB: "x".repeat(1900) };
    assertProblems(read(tree({ environment })), {});
    assertProblems(read(tree({ environment, secrets: { CC: "x" } })), {
      "agents.helper.environment": /AWS takes 4000/,
    });
  });

  it("refuses a gateway that its role cannot call", () => {
    const args = { ...tree({}, { gateway: "users" }), gateways: { users: { authorizer: JWT } } };
    assertProblems(read(args), { "agents.helper.gateway": /signs with its role/ });
  });

  it("grants its Bedrock model and those listed, and nothing that it does not use", async () => {
    const stack = await deploy(tree({}, { models: ["amazon.nova-lite-v1:0"] }));
    assert.deepEqual(stack.granted("shop.agent.helper", "bedrock:InvokeModel").sort(), [
      "arn:aws:bedrock:*:123456789012:inference-profile/us.amazon.nova-pro-v1:0",
      "arn:aws:bedrock:*::foundation-model/amazon.nova-lite-v1:0",
      "arn:aws:bedrock:*::foundation-model/amazon.nova-pro-v1:0",
    ]);
    assert.deepEqual(stack.granted("shop.agent.helper", "bedrock-agentcore:StartBrowserSession"), []);
    assert.deepEqual([stack.all("Secret"), stack.all("Bucket").length], [[], 1]);
  });

  it("keeps keys in one secret, and grants no Bedrock model beside another provider", async () => {
    const mcpServers = [{ endpoint: "https://mcp.example/", apiKey: "mcp-key" }];
    const stack = await deploy(tree({ model: openai, mcpServers }));
    assert.deepEqual(stack.granted("shop.agent.helper", "bedrock:InvokeModel"), []);
    assert.deepEqual(JSON.parse(stack.one("SecretVersion").secretString), {
      MCP_1_API_KEY: "mcp-key",
      MODEL_API_KEY: "model-key",
    });
    assert.doesNotMatch(JSON.stringify(stack.plan), /model-key|mcp-key/);
  });

  it("stands alone, with a bucket if a request could add a tool that makes files", async () => {
    const harness = { model, secrets: { MODEL_IMAGE_API_KEY: "key" } };
    const stack = await deploy(() => new Agent("helper", { harness }));
    const { AGENTCORE_FILES_BUCKET } = stack.one("AgentcoreAgentRuntime").environmentVariables;
    assert.deepEqual(stack.granted("helper", "s3:PutObject"), [`arn:aws:s3:::${AGENTCORE_FILES_BUCKET}/*`]);
  });

  it("passes Outputs as variables, and asks for the caller's token behind a JWT authorizer", async () => {
    const harness = {
      systemPrompt: pulumi.output("Be brief."),
      mcpServers: [{ endpoint: pulumi.output("https://a.example") }],
    };
    const runtime = (await deploy(tree(harness, { authorizer: JWT }))).one("AgentcoreAgentRuntime");
    const { SYSTEM_PROMPT, MCP_1_ENDPOINT, HARNESS_SHARED_OAUTH } = runtime.environmentVariables;
    assert.deepEqual([SYSTEM_PROMPT, MCP_1_ENDPOINT, HARNESS_SHARED_OAUTH], ["Be brief.", "https://a.example", "true"]);
    assert.deepEqual(runtime.requestHeaderConfiguration.requestHeaderAllowlists, ["Authorization"]);
  });
});
