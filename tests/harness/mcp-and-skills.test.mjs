import assert from "node:assert/strict";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { strToU8, zipSync } from "fflate";
import { describe, it } from "mocha";
import { offered, said } from "../support/models.mjs";
import { until } from "../support/served-stack.mjs";
import { harnessEachTest, skillText } from "./support.mjs";

function serverWith(names) {
  const server = new McpServer({ name: "tests", version: "1.0.0" });
  for (const name of names) {
    server.registerTool(name, { description: name }, ({ requestInfo }) => ({
      content: [{ type: "text", text: name === "fail" ? `No: ${requestInfo.headers.authorization}` : `Ran ${name}` }],
      isError: name === "fail",
    }));
  }
  return server;
}

const mcpHost =
  (...names) =>
  async ({ body }, reply) => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await serverWith(names).connect(transport);
    await transport.handleRequest(reply.req, reply, body);
  };

const redirectTo = (location) => (_, reply) => reply.writeHead(307, { location }).end();
const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

describe("a harness's MCP servers", () => {
  const start = harnessEachTest();
  const OWN = { MCP_1_ENDPOINT: "https://own.internal/mcp", MCP_1_API_KEY: "own-mcp-key" };
  const hosts = { "own.internal": mcpHost("stock", "fail"), "theirs.example": mcpHost("quote") };

  it("calls the deployment's with its key, and gives the model a failure without that key", async () => {
    const { invoke, sentTo } = await start(OWN, { hosts });
    assert.equal((await invoke("call mcp_1_stock {}")).output, '{"result":"Ran stock"}');
    assert.equal(sentTo("own.internal")[0].headers.authorization, "Bearer own-mcp-key");
    assert.equal((await invoke("call mcp_1_fail {}")).output, "No: Bearer [secret]");
  });

  it("replaces the list for one call, and clears it for an empty one", async () => {
    const { invoke, lastAsked, sentTo } = await start(OWN, { hosts });
    const endpoint = "https://theirs.example/mcp";
    await invoke("Hello", { mcp_servers: [{ endpoint }, { endpoint, api_key: "mine" }] });
    assert.deepEqual(offered(lastAsked()), ["mcp_1_quote", "mcp_2_quote"]);
    const keys = new Set(sentTo("theirs.example").map(({ headers }) => headers.authorization));
    assert.deepEqual(keys, new Set([undefined, "Bearer mine"]));
    await invoke("Hello", { mcp_servers: [] });
    assert.deepEqual(offered(lastAsked()), []);
    await invoke("Hello");
    assert.deepEqual(offered(lastAsked()), ["mcp_1_stock", "mcp_1_fail"]);
  });

  it("ends its session on a server that keeps them", async () => {
    let isEnded;
    const onsessionclosed = () => (isEnded = true);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "one", onsessionclosed });
    await serverWith(["stock"]).connect(transport);
    const stateful = ({ body }, reply) => transport.handleRequest(reply.req, reply, body);
    const { invoke } = await start(OWN, { hosts: { "own.internal": stateful } });
    assert.equal((await invoke("call mcp_1_stock {}")).output, '{"result":"Ran stock"}');
    await until(() => isEnded);
  });

  it("speaks SSE, and hangs up when the request ends", async () => {
    let transport, isClosed;
    const sse = async ({ method, body }, reply) => {
      if (method === "POST") return transport.handlePostMessage(reply.req, reply, body);
      reply.on("close", () => (isClosed = true));
      await serverWith(["old"]).connect((transport = new SSEServerTransport("/messages", reply)));
    };
    const { invoke, sentTo } = await start({}, { hosts: { "old.example": sse } });
    const mcp_servers = [{ endpoint: "https://old.example/sse", protocol: "sse", api_key: "mine" }];
    assert.equal((await invoke("call mcp_1_old {}", { mcp_servers })).output, '{"result":"Ran old"}');
    assert.ok(sentTo("old.example").every(({ headers }) => headers.authorization === "Bearer mine"));
    await until(() => isClosed);
  });

  it("gives names that a model would refuse legal ones that stay apart", async () => {
    const names = ["a.b", "a_b", "x".repeat(70), "x".repeat(71)];
    const { invoke, lastAsked } = await start(OWN, { hosts: { "own.internal": mcpHost(...names) } });
    await invoke("Hello");
    const legal = offered(lastAsked()).filter((name) => /^[\w-]{1,64}$/.test(name));
    assert.equal(new Set(legal).size, 4);
    assert.equal((await invoke(`call ${legal[0]} {}`)).output, '{"result":"Ran a.b"}');
  });

  for (const protocol of ["streamable-http", "sse"]) {
    it(`reaches no private address over ${protocol}, directly or by a redirect`, async () => {
      const { invoke, world } = await start(OWN, { hosts: { "hop.example": redirectTo(OWN.MCP_1_ENDPOINT) } });
      for (const endpoint of [OWN.MCP_1_ENDPOINT, "http://10.0.0.7/mcp", "https://hop.example/mcp"]) {
        const { error } = await invoke("Hello", { mcp_servers: [{ endpoint, protocol }] });
        assert.match(error, /tools of MCP server 1 could not be listed.*(not a public address|edirect)/s);
      }
      assert.deepEqual([...new Set(world.connections.map(({ host }) => host))], ["hop.example"]);
    });
  }
});

describe("a harness's skills", () => {
  const start = harnessEachTest();
  const HUB = "skills.volces.com";
  const files = {
    "skills/refunds/SKILL.md": "\ufeff" + skillText("refunds").replaceAll("\n", "\r\n"),
    "skills/refunds/references/días.md": "Thirty days.",
  };
  const hub = ({ url }) => zip({ "SKILL.md": skillText(url.split("/").at(-1)) });
  const skillsIn = (request) =>
    [...(said(request, "system")[0] ?? "").matchAll(/"name":"(.*?)"/g)].map(([, name]) => name);

  it("lets the model read a local skill's files and nothing else", async () => {
    const { invoke } = await start({}, { files });
    const call = async (name, input) => JSON.parse((await invoke(`call ${name} ${JSON.stringify(input)}`)).output);
    assert.deepEqual(await call("list_skills", {}), { result: [{ name: "refunds", description: "About refunds." }] });
    assert.equal((await call("load_skill", { name: "refunds" })).instructions, "Follow refunds.");
    assert.equal((await call("load_skill", { name: "other" })).error_code, "SKILL_NOT_FOUND");
    const read = (path) => call("load_skill_resource", { skill_name: "refunds", path });
    assert.equal((await read("./references/días.md")).content, "Thirty days.");
    assert.equal((await read("../../settings.json")).error_code, "RESOURCE_NOT_FOUND");
  });

  it("adds a hub's skills for one call, and downloads each once", async () => {
    const { invoke, lastAsked, sentTo } = await start({ SKILLS: "clawhub/shop/tea" }, { files, hosts: { [HUB]: hub } });
    await invoke("Hello", { skills: " clawhub/shop/maps, clawhub/shop/tea," });
    assert.deepEqual(skillsIn(lastAsked()), ["refunds", "tea", "maps"]);
    await invoke("Hello");
    assert.deepEqual(skillsIn(lastAsked()), ["refunds", "tea"]);
    const paths = sentTo(HUB).map(({ url }) => url.slice(HUB.length));
    assert.deepEqual(paths.sort(), ["/v1/skills/download/clawhub/shop/maps", "/v1/skills/download/clawhub/shop/tea"]);
    assert.match((await invoke("Hello", { skills: "clawhub/other/refunds" })).error, /Two skills are named refunds/);
  });

  it("downloads at most eight skills at a time", async () => {
    let [open, most] = [0, 0];
    const slow = async (request) => {
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, 100));
      open--;
      return hub(request);
    };
    const { invoke, lastAsked } = await start({}, { hosts: { [HUB]: slow } });
    const names = Array.from({ length: 20 }, (_, index) => `skill${index}`);
    await invoke("Hello", { skills: names.map((name) => `clawhub/shop/${name}`).join() });
    assert.deepEqual(skillsIn(lastAsked()), names);
    assert.ok(most <= 8, `${most} at once`);
  });

  it("follows a hub's redirect to a public host", async () => {
    const hosts = { "hub.internal": redirectTo("https://cdn.example/tea"), "cdn.example": hub };
    const { invoke, lastAsked } = await start({ SKILL_HUB_DOWNLOAD_URL: "https://hub.internal/get" }, { hosts });
    await invoke("Hello", { skills: "a/b" });
    assert.deepEqual(skillsIn(lastAsked()), ["tea"]);
  });

  for (const [what, answer, warning, skills = "clawhub/shop/tea"] of [
    ["is missing", (_, reply) => reply.writeHead(404).end(), /HTTP 404/],
    ["is not a zip", () => "<html>", /no SKILL.md/],
    ["has a path for a name", () => zip({ "SKILL.md": skillText("../up") }), /needs a name/],
    ["has a file outside its folder", () => zip({ "SKILL.md": skillText("tea"), "a/../../up": "" }), /outside/],
    ["unpacks to too much", () => zip({ "SKILL.md": skillText("tea"), big: "0".repeat(21e6) }), /larger than 20 MB/],
    ["is redirected to a private address", redirectTo("https://files.internal/tea"), /not a public address/],
    ["is redirected for ever", redirectTo("/again"), /too often/],
    ["is named by a path that leaves the hub", hub, /not a hub's path/, "clawhub/../../tea"],
    ["is named by a folder of the server", hub, /not a hub's path/, "./skills/tea"],
  ]) {
    it(`warns of and skips a hub's skill that ${what}`, async () => {
      const { invoke, lastAsked, logged, sentTo } = await start({}, { hosts: { [HUB]: answer } });
      assert.equal((await invoke("Hello", { skills })).output, "Heard: Hello");
      assert.deepEqual([offered(lastAsked()), sentTo("files.internal")], [[], []]);
      assert.match(logged.join(), warning);
    });
  }

  it("loads a space or one of its skills by signed calls, and fails the run if it cannot", async () => {
    const API = "agentkit.cn-beijing.volcengineapi.com";
    const Items = ["tea", "maps"].map((name) => ({ SkillId: `s-${name}`, TosPath: `skills/s-${name}/v3/skill.zip` }));
    const api = ({ body: { SkillSpaceId, SkillId, SkillVersion } }) => {
      if (SkillSpaceId === "ss-locked") return { ResponseMetadata: { Error: { Code: "AccessDenied" } } };
      if (SkillSpaceId) return { Result: { Items: SkillSpaceId === "ss-empty" ? [] : Items } };
      return { Result: { SignedUrl: `https://tos.example/${SkillVersion}/${SkillId.slice(2)}` } };
    };
    const tos = ({ url }) => zip({ "top/deep/SKILL.md": "", "top/SKILL.md": skillText(url.split("/v3/")[1]) });
    const keys = { VOLCENGINE_ACCESS_KEY: "test-access", VOLCENGINE_SECRET_KEY: "test-secret" };
    const { invoke, lastAsked, sentTo } = await start(keys, { hosts: { [API]: api, "tos.example": tos } });
    for (const [skills, names] of [
      ["space:ss-shop, ss-shop:s-tea", ["tea", "maps"]],
      ["ss-shop:s-maps", ["maps"]],
      ["ss-empty", []],
    ]) {
      assert.equal((await invoke("Hello", { skills })).error, null);
      assert.deepEqual(skillsIn(lastAsked()), names);
    }
    const [{ url, headers }] = sentTo(API);
    assert.match(url, /Action=ListSkillsBySpaceId&Version=2025-10-30/);
    assert.match(headers.authorization, /^HMAC-SHA256 Credential=test-access\/\d+\/cn-beijing\/agentkit\/request/);
    assert.match((await invoke("Hello", { skills: "ss-shop:s-none" })).error, /no such skill/);
    assert.match((await invoke("Hello", { skills: "ss-locked" })).error, /AccessDenied/);
    assert.match((await invoke("Hello", { skills: "ss-shop:tea" })).error, /ss-<id>:s-<id>/);
  });
});
