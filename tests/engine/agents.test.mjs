import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "mocha";
import { DEVELOPER_CREDENTIALS } from "../../dist/local/serve/index.js";
import { engineProject, exampleProject } from "../support/engine.mjs";
import { repository } from "../support/folders.mjs";
import { signingFetch } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";

const KEY = "arn:aws:kms:us-east-1:123456789012:key/11111111-2222-3333-4444-555555555555";

const program = (tree) => ({ "index.js": `new (require("pulumi-agentcore").Ai)("shop", ${JSON.stringify(tree)});` });
const statesOf = async (project, className) =>
  (await project.cloud()).store.all().flatMap(({ type, state }) => (type.endsWith(`:${className}`) ? [state] : []));
const idsOf = async (project, className) => (await statesOf(project, className)).map(({ id }) => id);

describe("the agents example, under the real engine", () => {
  const serving = servingEachTest();

  it("answers through its own gateway, is refused by the other, and deploys twice with no change", async () => {
    const project = await exampleProject("examples/agents");
    fs.symlinkSync(path.join(repository, "node_modules"), path.join(project.folder, "agent/node_modules"), "junction");
    await project.up();
    assert.deepEqual(await project.up(), {});
    const { store } = await project.cloud();
    const plane = await serving(store);
    const ask = async () => {
      const request = { method: "POST", body: '{"prompt":"spa"}' };
      return (await signingFetch(DEVELOPER_CREDENTIALS)(`${plane.agentUrl("concierge")}/invocations`, request)).json();
    };
    assert.deepEqual(await ask(), { room: "spa", place: "the basement" });

    const [runtime] = store.ofType("aws:bedrock/agentcoreAgentRuntime:AgentcoreAgentRuntime");
    const environmentVariables = { BEDROCK_AGENTCORE_GATEWAY_URL: plane.gatewayUrl("staff") };
    store.put({ ...runtime, state: { ...runtime.state, environmentVariables } });
    assert.match((await ask()).error, /answered 403/);
    assert.ok(plane.events.find(({ type }) => type === "refusal").reason.startsWith(runtime.state.roleArn));
  });
});

describe("changes to agents and memory, under the real engine", () => {
  const chat = { strategies: ["semantic", "summary"] };
  const bot = { path: "bot", memory: {}, browser: "web", endpoints: [{ name: "live" }, { name: "old", version: 1 }] };
  const tree = (changes) => ({
    memory: { chat },
    browsers: { web: {} },
    codeInterpreters: { box: {} },
    agents: { bot, boxed: { path: "boxed" } },
    ...changes,
  });
  let deployed;

  before(async () => {
    deployed = await engineProject({ ...program(tree()), "bot/agent.py": "1", "boxed/Dockerfile": "FROM scratch" });
    await deployed.up();
  });

  it("changes nothing in a copy, and keeps the registry's password secret", async () => {
    assert.deepEqual(await deployed.copy().up(), {});
    const image = (await deployed.exportState()).resources.find(({ type }) => type === "docker-build:index:Image");
    assert.doesNotMatch(JSON.stringify([image.inputs.registries, image.outputs.registries]), /"password":"/);
  });

  const losses = {
    "a renamed memory": { memory: { talk: chat } },
    "a removed memory": { memory: {} },
    "another encryption key": { memory: { chat: { ...chat, encryptionKey: KEY } } },
    "a removed strategy": { memory: { chat: { strategies: ["semantic"] } } },
    "a renamed agent with its own memory": { agents: { helper: bot } },
  };
  for (const [name, changes] of Object.entries(losses)) {
    it(`deletes no data for ${name}, and says how to go on`, async () => {
      const project = deployed.copy();
      project.write(program(tree(changes)));
      const { status, output } = await project.local("up", "--yes");
      assert.notEqual(status, 0);
      assert.match(output, /first deploy it with deletionProtection:? false/);
      for (const className of ["AgentcoreMemory", "AgentcoreMemoryStrategy"]) {
        assert.deepEqual(await idsOf(project, className), await idsOf(deployed, className));
      }
    });
  }

  it("keeps a renamed agent's memory under its old key, and replaces one that is unprotected", async () => {
    const project = deployed.copy();
    const agents = { helper: { ...bot, memory: "bot-memory" } };
    const memory = (more) => ({ "bot-memory": {}, chat: { ...chat, deletionProtection: false, ...more } });
    project.write(program(tree({ agents, memory: memory() })));
    await project.up();
    assert.deepEqual(
      (await idsOf(project, "AgentcoreMemory")).sort(),
      (await idsOf(deployed, "AgentcoreMemory")).sort(),
    );
    project.write(program(tree({ agents, memory: memory({ encryptionKey: KEY }) })));
    await project.up();
    const keys = (await statesOf(project, "AgentcoreMemory")).map(({ encryptionKeyArn }) => encryptionKeyArn);
    assert.deepEqual(keys.sort(), [KEY, undefined]);
    assert.equal((await idsOf(project, "AgentcoreMemoryStrategy")).length, 2);
  });

  it("replaces an agent that goes from a zip to an image and back, and warns of its new URL", async () => {
    const around = { protocol: "MCP", endpoints: [{ name: "live" }], logs: { retentionInDays: 7, requests: true } };
    const serving = (code) => program({ agents: { bot: { ...around, ...code } }, tools: { ask: { agent: "bot" } } });
    const project = await engineProject({ ...serving({}), "agent.py": "1" });
    await project.up();
    for (const code of [{ artifact: { image: "123456789012.dkr.ecr.us-east-1.amazonaws.com/bot:1" } }, {}]) {
      const before = await idsOf(project, "AgentcoreAgentRuntime");
      project.write(serving(code));
      assert.match((await project.succeed("up", "--yes")).output, /This agent is replaced, so its URL will change/);
      const [id, ...others] = await idsOf(project, "AgentcoreAgentRuntime");
      assert.deepEqual([before.includes(id), others], [false, []]);
      assert.deepEqual(await idsOf(project, "AgentcoreAgentRuntimeEndpoint"), [`${id},live`]);
      const [{ targetConfiguration }] = await statesOf(project, "AgentcoreGatewayTarget");
      assert.ok(targetConfiguration.mcp.mcpServer.endpoint.includes(id));
    }
  });

  it("adds a step to a custom strategy in place, and refuses to remove one", async () => {
    const step = { appendToPrompt: "Keep orders.", modelId: "us.amazon.nova-pro-v1:0" };
    const custom = (semanticOverride, more) => {
      const strategies = [{ customMemoryStrategy: { name: "orders", configuration: { semanticOverride } } }];
      return program({ memory: { chat: { strategies, ...more } } });
    };
    const both = { extraction: step, consolidation: step };
    const project = await engineProject(custom({ extraction: step }));
    await project.up();
    project.write(custom(both));
    assert.equal((await project.up()).replace, undefined);
    project.write(custom({ extraction: step }));
    const { status, output } = await project.local("up", "--yes");
    assert.notEqual(status, 0);
    assert.match(output, /first deploy it with deletionProtection:? false/);
    project.write(custom(both, { deletionProtection: false }));
    await project.up();
    project.write(custom({ extraction: step }, { deletionProtection: false }));
    assert.equal((await project.up()).replace, 1);
  });

  it("replaces a browser and an interpreter, moves only unpinned endpoints, and keeps the pinned zip", async () => {
    const project = deployed.copy();
    const changes = {
      browsers: { web: { signing: { enabled: true } } },
      codeInterpreters: { box: { description: "New" } },
    };
    project.write({ ...program(tree(changes)), "bot/agent.py": "2" });
    await project.up();
    const [browser, ...others] = await statesOf(project, "AgentcoreBrowser");
    assert.deepEqual([browser.browserSigning, others], [{ enabled: true }, []]);
    const endpoints = await statesOf(project, "AgentcoreAgentRuntimeEndpoint");
    assert.deepEqual(Object.fromEntries(endpoints.map((it) => [it.name, it.agentRuntimeVersion])), {
      live: "2",
      old: "1",
    });
    assert.equal((await idsOf(project, "BucketObjectv2")).length, 2);
  });
});
