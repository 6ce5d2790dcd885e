import assert from "node:assert/strict";
import { SignJWT, exportJWK, generateKeyPair } from "jose";
import { after, before, describe, it } from "mocha";
import { serve } from "../../dist/local/serve/index.js";
import { deploy } from "../support/deploy.mjs";
import { internet } from "../support/internet.mjs";
import { chatModel, invocation, offered, postJson, said } from "../support/models.mjs";
import { skillText } from "./support.mjs";

const LONG_PROMPT = "Réponds brièvement. ".repeat(1000);
const ALWAYS = ["web___get_city_weather", "list_skills", "load_skill", "load_skill_resource"];

describe("a harness that runs from its zip", () => {
  let upstream, store, plane, keys;
  const send = (agent, path, body, options) => postJson(plane.agentUrl(agent) + path, body, options);
  const invoke = (...args) => send("helper", "/harness/invoke", invocation(...args));
  const lastAsked = () => upstream.requests.at(-1);

  before(async () => {
    keys = await generateKeyPair("ES256");
    upstream = await internet(async (request, reply) => {
      if (request.url.endsWith("/keys")) return { keys: [await exportJWK(keys.publicKey)] };
      if (request.method === "GET") return { issuer: upstream.origin, jwks_uri: `${upstream.origin}/keys` };
      return chatModel(request, reply);
    });
    const model = { name: "scripted", provider: "openai", apiBase: `${upstream.origin}/v1`, apiKey: "model-key" };
    const jwt = { discoveryUrl: `${upstream.origin}/.well-known/openid-configuration`, allowedClients: ["web"] };
    const args = {
      tools: { web: { builtin: "get_city_weather" } },
      memory: { chats: {} },
      agents: {
        helper: { harness: { model, systemPrompt: LONG_PROMPT, skills: "./tea" }, memory: "chats" },
        desk: { harness: { model }, memory: "chats", authorizer: { type: "CUSTOM_JWT", jwt } },
      },
    };
    const files = {
      "tea/SKILL.md": skillText("tea"),
      "tea/assets/menu.txt": "Oolong",
      "tea/.env": "A=1",
      "tea/id_rsa": "",
    };
    ({ store } = await deploy(args, { files }));
    plane = await serve(store, { auth: false });
  });
  after(async () => {
    await plane?.close();
    upstream.close();
  });

  it("has its long prompt, its key, its skill without credentials, and its gateway's tools", async () => {
    const { output } = await invoke('call load_skill {"name":"tea"}');
    assert.deepEqual(JSON.parse(output).files, ["SKILL.md", "assets/menu.txt"]);
    assert.ok(said(lastAsked(), "system")[0].startsWith(LONG_PROMPT));
    assert.equal(lastAsked().headers.authorization, "Bearer model-key");
    assert.deepEqual(offered(lastAsked()), ALWAYS);
    assert.match((await invoke('call web___get_city_weather {"city":"Wuhan"}')).output, /Humid, 26°C/);
  });

  it("streams, with the model key of a caller's header", async () => {
    const body = { new_message: { parts: [{ text: "Hello" }] } };
    const { frames } = await send("helper", "/run_sse", body, { headers: { "X-Model-API-Key": "mine" } });
    assert.deepEqual(
      frames.map(({ content }) => content.parts[0].text),
      ["Heard: ", "Hello", "Heard: Hello"],
    );
    assert.equal(lastAsked().headers.authorization, "Bearer mine");
  });

  it("says that the local cloud has no Bedrock", async () => {
    assert.match((await invoke("Hello", { model_provider: "bedrock" })).error, /has no Bedrock models/);
  });

  it("keeps the tools and history of 50 concurrent requests apart", async () => {
    const choices = ["web_fetch", "get_city_weather", "get_location_weather"];
    const callers = Array.from({ length: 50 }, (_, index) => ({
      name: `caller ${index}`,
      tools: choices.filter((_, bit) => index & (1 << bit)),
      ids: { user_id: `user ${index % 5}@example.com`, session_id: `会话/${Math.floor(index / 5)}` },
    }));
    for (const turn of ["first", "second"]) {
      upstream.requests.length = 0;
      const ask = ({ name, tools, ids }) => invoke(`${turn} ${name}`, { tools: tools.join(), model_name: name }, ids);
      const outputs = (await Promise.all(callers.map(ask))).map(({ output, error }) => error ?? output);
      assert.deepEqual(
        outputs,
        callers.map(({ name }) => `Heard: ${turn} ${name}`),
      );
    }
    for (const { name, tools } of callers) {
      const request = upstream.requests.find(({ body }) => body.model === name);
      assert.deepEqual(offered(request), [...tools, ...ALWAYS]);
      assert.deepEqual(said(request, "user"), [`first ${name}`, `second ${name}`]);
    }
  });

  it("keeps a token's sessions apart from other users' and from other agents' in the same memory", async () => {
    const ask = async (sub, prompt) => {
      const claims = new SignJWT({ iss: upstream.origin, client_id: "web", sub }).setProtectedHeader({ alg: "ES256" });
      const headers = { authorization: `Bearer ${await claims.sign(keys.privateKey)}` };
      const body = invocation(prompt, undefined, { user_id: "ada" });
      assert.equal((await send("desk", "/invocations", body, { headers })).error, null);
      return said(lastAsked(), "user");
    };
    await invoke("For the helper", null, { user_id: "ada" });
    assert.deepEqual(await ask("ada", "Mine"), ["Mine"]);
    assert.deepEqual(await ask("bob", "Whose?"), ["Whose?"]);
    assert.deepEqual(await ask("ada", "Again"), ["Mine", "Again"]);
  });

  it("finds a session in its memory after a restart, in order and with its tool calls", async () => {
    const ids = { session_id: "lasting" };
    const prompts = ['call get_city_weather {"city":"Beijing"}', "Second", "Third"];
    for (const prompt of prompts.slice(0, 2)) await invoke(prompt, { tools: "get_city_weather" }, ids);
    const runtime = store.all().find(({ type, name }) => type.endsWith("AgentRuntime") && name.endsWith("helper"));
    const environmentVariables = { ...runtime.state.environmentVariables, MODEL_NAME: "restarted" };
    store.put({ ...runtime, state: { ...runtime.state, environmentVariables, agentRuntimeVersion: "2" } });
    await invoke("Third", null, ids);
    assert.equal(lastAsked().body.model, "restarted");
    assert.deepEqual(said(lastAsked(), "user"), prompts);
    assert.deepEqual(said(lastAsked(), "tool"), ['{"result":"Sunny, 25°C"}']);
  });

  it("reports a memory that is gone, and does not go on without it", async () => {
    const memory = store.all().find(({ type }) => type.endsWith(":AgentcoreMemory"));
    store.remove(memory.type, memory.id);
    const { output, error } = await invoke("Hello").finally(() => store.put(memory));
    assert.equal(output, "");
    assert.match(error, /could not be saved to the agent's memory.*has no memory/);
  });
});
