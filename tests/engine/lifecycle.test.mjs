import assert from "node:assert/strict";
import { before, describe, it } from "mocha";
import { serve } from "../../dist/local/serve/index.js";
import { engineProject } from "../support/engine.mjs";
import { callTool, connect, listTools } from "../support/mcp.mjs";

const GATEWAY = "aws:bedrock/agentcoreGateway:AgentcoreGateway";
const TARGET = "aws:bedrock/agentcoreGatewayTarget:AgentcoreGatewayTarget";

const tool = (name, description = "Echoes its arguments") => ({
  function: "echo",
  toolSchema: [{ name, description, inputSchema: { type: "object", properties: { item: { type: "string" } } } }],
});

/** A tree with two tools on a declared gateway, and an agent that uses it. */
const shop = (changes = {}) => ({
  functions: { echo: { handler: "handlers/echo.handler", runtime: "nodejs22.x" } },
  tools: { prices: tool("get_price"), stock: tool("count") },
  gateways: { main: { authorizer: "AWS_IAM", tools: ["prices", "stock"] } },
  agents: { clerk: { artifact: { image: "123456789012.dkr.ecr.us-east-1.amazonaws.com/clerk:1" }, gateway: "main" } },
  ...changes,
});

const program = (tree, options = "{}") => ({
  "index.js": `
    const { Ai } = require("pulumi-agentcore");
    const ai = new Ai("shop", ${JSON.stringify(tree)}, ${options});
    exports.url = Object.values(ai.gateways)[0].url;`,
});

const projectOf = (tree, options) =>
  engineProject({ ...program(tree, options), "handlers/echo.js": "exports.handler = async (event) => event;" });

/** Runs `use` with an MCP client of the project's only gateway. */
async function withGateway(project, use) {
  const { store } = await project.cloud();
  const [gateway, ...others] = store.ofType(GATEWAY);
  assert.deepEqual(others, []);
  const plane = await serve(store, { auth: false });
  try {
    const client = await connect(plane.gatewayUrl(gateway.id));
    return await use(client).finally(() => client.close());
  } finally {
    await plane.close();
  }
}

const toolNames = (project) =>
  withGateway(project, async (client) => (await listTools(client)).map(({ name }) => name).sort());

async function assertAnswers(project, name) {
  assert.deepEqual(await withGateway(project, (client) => callTool(client, name, { item: "tea" })), { item: "tea" });
}

describe("a deployed tree, under the real engine", () => {
  let deployed;

  before(async () => {
    deployed = await projectOf(shop());
    await deployed.up();
  });

  it("answers", () => assertAnswers(deployed, "prices___get_price"));

  it("changes nothing on a second up", async () => {
    assert.deepEqual(await deployed.up(), {});
  });

  it("changes nothing from a copy in another folder, even after a refresh", async () => {
    const copy = deployed.copy();
    assert.deepEqual(await copy.up("--refresh"), {});
    await assertAnswers(copy, "prices___get_price");
  });

  it("updates one resource when one tool's schema changes", async () => {
    const project = deployed.copy();
    project.write(program(shop({ tools: { prices: tool("get_price", "Gives a price"), stock: tool("count") } })));
    assert.deepEqual(await project.up(), { update: 1 });
    const tools = await withGateway(project, listTools);
    assert.equal(tools.find(({ name }) => name === "prices___get_price").description, "Gives a price");
  });

  it("says that a new authorizer changes the URL, then replaces the gateway and tells the agent", async () => {
    const project = deployed.copy();
    const before = await project.outputs();
    project.write(program(shop({ gateways: { main: { authorizer: "NONE", tools: ["prices", "stock"] } } })));
    assert.match((await project.succeed("preview")).output, /URL will change/i);

    await project.up();
    const { url } = await project.outputs();
    assert.notEqual(url, before.url);
    const { store } = await project.cloud();
    assert.equal(store.ofType(GATEWAY)[0].state.authorizerType, "NONE");
    const [agent] = store.ofType("aws:bedrock/agentcoreAgentRuntime:AgentcoreAgentRuntime");
    assert.equal(agent.state.environmentVariables.BEDROCK_AGENTCORE_GATEWAY_URL, url);
    await assertAnswers(project, "prices___get_price");
  });

  it("does not speak of a new URL when there is none", async () => {
    assert.doesNotMatch((await deployed.succeed("preview")).output, /URL will change/i);
  });

  it("renames a tool", async () => {
    const project = deployed.copy();
    const tools = { costs: tool("get_price"), stock: tool("count") };
    project.write(program(shop({ tools, gateways: { main: { authorizer: "AWS_IAM", tools: ["costs", "stock"] } } })));
    await project.up();
    assert.deepEqual(await toolNames(project), ["costs___get_price", "stock___count"]);
    await assertAnswers(project, "costs___get_price");
  });

  it("renames a gateway and an agent", async () => {
    const project = deployed.copy();
    const { gateways, agents } = shop();
    project.write(
      program(shop({ gateways: { front: gateways.main }, agents: { helper: { ...agents.clerk, gateway: "front" } } })),
    );
    await project.up();
    await assertAnswers(project, "stock___count");
  });

  it("leaves nothing behind when destroyed", async () => {
    const project = deployed.copy();
    await project.destroy();
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});

describe("a first deployment, under the real engine", () => {
  it("retries while IAM refuses", async () => {
    const project = await projectOf(shop());
    const env = { AGENTCORE_LOCAL_IAM_REFUSALS: "1" };
    const { output } = await project.succeed("up", "--yes", { env });
    assert.match(output, /retrying/i);
    await assertAnswers(project, "prices___get_price");
  });

  it("puts 100 tools on one gateway", async () => {
    const tools = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`tool${index}`, tool("run")]));
    const project = await projectOf({ functions: shop().functions, tools });
    await project.up("--parallel", "64");
    assert.equal((await project.cloud()).store.ofType(TARGET).length, 100);
    assert.equal((await toolNames(project)).length, 100);
    await assertAnswers(project, "tool99___run");
  });

  it("takes the region and its partition from the project's config", async () => {
    const project = await projectOf(shop({ agents: {} }));
    await project.succeed("config", "set", "aws:region", "cn-north-1");
    await project.up();
    const { store } = await project.cloud();
    assert.match(store.ofType(GATEWAY)[0].state.gatewayArn, /^arn:aws-cn:bedrock-agentcore:cn-north-1:/);
    assert.doesNotMatch(JSON.stringify(store.all()), /arn:aws:|us-east-1/);
    await assertAnswers(project, "prices___get_price");
  });

  it("gives an explicit provider and transforms to every child", async () => {
    const project = await projectOf(
      shop({ agents: {} }),
      `{
        providers: [new (require("@pulumi/aws/provider").Provider)("ireland", { region: "eu-west-1" })],
        transforms: [({ type, props, opts }) =>
          type === "aws:lambda/function:Function" ? { props: { ...props, memorySize: 3008 }, opts } : undefined],
      }`,
    );
    await project.succeed("config", "set", "pulumi:disable-default-providers", '["*"]');
    await project.up();
    const { store } = await project.cloud();
    assert.equal(store.ofType("aws:lambda/function:Function")[0].state.memorySize, 3008);
    assert.match(store.ofType(GATEWAY)[0].state.gatewayArn, /:eu-west-1:/);
    assert.doesNotMatch(JSON.stringify(store.all()), /us-east-1/);
  });
});
