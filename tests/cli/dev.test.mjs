import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { after, afterEach, before, describe, it } from "mocha";
import { LocalTokens } from "../../dist/local/serve/auth/local-tokens.js";
import { run } from "../support/cli.mjs";
import { SHOP, SHOP_TOOLS, startDev, toolNamed, until } from "../support/dev.mjs";
import { folderWith, writeFiles } from "../support/folders.mjs";
import { callTool, connect, listTools } from "../support/mcp.mjs";
import { post } from "../support/served-stack.mjs";
import { DISCOVERY_URL } from "../support/trees.mjs";

const treeWith = (ai = {}, handler = "one.handler") => ({
  functions: { one: { handler } },
  ai: {
    tools: { one: { function: "one", toolSchema: "tools.json" } },
    gateways: { default: { authorizer: "NONE", tools: ["one"], exceptionLevel: "DEBUG" } },
    ...ai,
  },
});
const returning = (expression) => `export const handler = async () => ${expression};`;
const PROJECT = { "ai.yml": treeWith(), "tools.json": [toolNamed("get")], "one.mjs": returning(1) };
const agentSaying = (text) =>
  `require("node:http").createServer((_, response) => response.end("${text}")).listen(8080);`;

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe("dev", () => {
  let dev;
  const start = async (files, options) => {
    dev = await startDev({ ...PROJECT, ...files }, options);
    const client = await connect(dev.gateway().url);
    return { client, get: () => callTool(client, "one___get"), save: (changed) => writeFiles(dev.folder, changed) };
  };
  afterEach(() => dev?.stop());

  it("serves each save of a handler, or of a file that it imports, on the very next call", async () => {
    const { get, save } = await start({
      "ai.yml": treeWith({}, "src/two.handler"),
      "src/two.ts": `import { n } from "./lib/n"; ${returning("n")}`,
      "src/lib/n.ts": "export const n: number = 0;",
    });
    for (let n = 1; n <= 5; n++) {
      save({ "src/lib/n.ts": `export const n: number = ${n};` });
      // Only Linux tells of a save at once.
      if (process.platform !== "linux") await until(async () => (await get()) === n);
      assert.equal(await get(), n);
    }
    save({ "src/draft": returning(6) });
    fs.renameSync(path.join(dev.folder, "src/draft"), path.join(dev.folder, "src/two.ts"));
    assert.equal(await get(), 6);
  });

  it("does not serve the empty file that a save begins with", async () => {
    const { get } = await start();
    const file = fs.openSync(path.join(dev.folder, "one.mjs"), "w");
    const answer = get();
    await sleep(30);
    fs.writeSync(file, returning(2));
    fs.closeSync(file);
    assert.equal(await answer, 2);
  });

  it("serves a changed schema and tree, and keeps a function warm if its code is the same", async () => {
    const { client, get, save } = await start({ "one.mjs": returning("process.pid") });
    const pid = await get();
    save({ "tools.json": [toolNamed("get"), toolNamed("put")] });
    assert.equal((await listTools(client)).length, 2);
    save({ "ai.yml": treeWith({ gateways: { other: { authorizer: "NONE", tools: ["one"] } } }) });
    assert.equal(await callTool(await connect(`${dev.served().origin}/gateways/other/mcp`), "one___get"), pid);
  });

  it("keeps the last good state through broken edits, and takes up what was saved meanwhile", async () => {
    const { client, get, save } = await start();
    save({ "one.mjs": "export const handler = (" });
    assert.equal(await get(), 1);
    await until(() => /functions\.one.*one\.mjs.*last good state/s.test(dev.output));
    save({ "tools.json": [toolNamed("get"), toolNamed("put")] });
    assert.equal((await listTools(client)).length, 1);
    save({ "one.mjs": returning(2) });
    assert.deepEqual([(await listTools(client)).length, await get()], [2, 2]);

    save({ "ai.yml": treeWith({}, "later.handler") });
    assert.equal(await get(), 2);
    await until(() => dev.output.includes("there is no file later.ts"));
    save({ "later.mjs": returning(3) });
    await until(async () => (await get()) === 3);
  });

  it("gives each function its own code when two zips that were equal come to differ", async () => {
    const tools = Object.fromEntries(["one", "two"].map((key) => [key, { function: key, toolSchema: "tools.json" }]));
    const functions = { one: { path: "a", handler: "h.handler" }, two: { path: "b", handler: "h.handler" } };
    const { client, get, save } = await start({
      "ai.yml": { functions, ai: { tools, gateways: { default: { authorizer: "NONE", tools: ["one", "two"] } } } },
      "a/h.mjs": returning(1),
      "b/h.mjs": returning(1),
    });
    save({ "b/h.mjs": returning(2) });
    assert.deepEqual([await get(), await callTool(client, "two___get")], [1, 2]);
  });

  it("reloads an agent, and says that one with a Dockerfile cannot run", async () => {
    const { save } = await start({
      "ai.yml": treeWith({ agents: { bot: { path: "bot" }, boxed: { path: "boxed" } } }),
      "bot/agent.js": agentSaying("first"),
      "boxed/Dockerfile": "FROM scratch",
    });
    assert.equal((await run(dev.folder, ["invoke", "bot", "hi"])).stdout, "first\n");
    save({ "bot/agent.js": agentSaying("second") });
    assert.equal((await run(dev.folder, ["invoke", "bot", "hi"])).stdout, "second\n");
    assert.match(dev.output, /Agent boxed .*\n.*Set its handler/);
    assert.match((await run(dev.folder, ["invoke", "boxed", "hi"])).stderr, /is an image\. Set its handler/);
    assert.match((await run(dev.folder, ["invoke", "hi"])).stderr, /several agents.*bot, boxed/);
  });

  it("lets its own token into a JWT agent, with every custom claim, and no other", async () => {
    const claim = (name, type, claimMatchOperator, claimMatchValue) => ({
      inboundTokenClaimName: name,
      inboundTokenClaimValueType: type,
      authorizingClaimMatchValue: { claimMatchOperator, claimMatchValue },
    });
    const customClaims = [
      claim("tier", "STRING", "EQUALS", { matchValueString: "gold" }),
      claim("groups", "STRING_ARRAY", "CONTAINS", { matchValueString: "staff" }),
      claim("groups", "STRING_ARRAY", "CONTAINS_ANY", { matchValueStringList: ["eu", "us"] }),
    ];
    const bot = { path: "bot", authorizer: { jwt: { discoveryUrl: DISCOVERY_URL, customClaims } } };
    await start({ "ai.yml": treeWith({ agents: { bot } }), "bot/agent.js": agentSaying("welcome") });
    assert.equal((await run(dev.folder, ["invoke", "hi"])).stdout, "welcome\n");
    assert.match((await run(dev.folder, ["invoke", "hi", "--token", "garbage"])).stderr, /answered 401/);
  });

  it("takes the AWS SDK from the project, and says what to install", async () => {
    const { get, save } = await start({
      "one.mjs": `import { name } from "@aws-sdk/client-tea"; ${returning("name")}`,
    });
    await assert.rejects(get(), /npm install --save-dev @aws-sdk\/client-tea/);
    save({ "node_modules/@aws-sdk/client-tea/index.js": "exports.name = 'tea';" });
    assert.equal(await get(), "tea");
  });

  for (const signal of ["SIGINT", "SIGKILL"]) {
    it(`leaves no handler running after ${signal}, and later commands do without it`, async () => {
      const { get } = await start({ "one.mjs": `setInterval(() => {}, 1000); ${returning("process.pid")}` });
      const pid = await get();
      assert.equal(await dev.stop(signal), signal === "SIGINT" ? 0 : null);
      await until(() => !isRunning(pid));
      assert.match((await run(dev.folder, ["call", "one___get"])).stdout, /^\d+\n$/);
    });
  }

  it("fails at once on a tree with errors, a port in use and a bad port", async () => {
    await start();
    const broken = await run(folderWith({ "ai.yml": treeWith() }), ["dev", "--port", "0"]);
    assert.equal(broken.status, 1);
    assert.match(broken.stderr, /there is no file one\.ts.*ai\.yml has \d errors/s);
    const { port } = new URL(dev.served().origin);
    const busy = await run(dev.folder, ["dev", "--port", port]);
    assert.deepEqual([busy.status, busy.stderr], [1, `error: port ${port} is in use. Choose another with --port.\n`]);
    assert.equal(dev.served().pid, dev.pid);
    assert.equal((await run(dev.folder, ["dev", "--port", "http"])).status, 2);
  });

  it("lets every request in with --no-auth", async () => {
    dev = await startDev(SHOP, { args: ["--no-auth"] });
    for (const key of ["iam", "jwt"]) assert.equal((await post(dev.gateway(key).url, "ping", {})).status, 200);
  });
});

describe("dev's authorizers", () => {
  let dev;
  before(async () => (dev = await startDev(SHOP)));
  after(() => dev.stop());

  it("prints a snippet with which an MCP client gets into each gateway", async () => {
    const { mcpServers } = JSON.parse(/^\{"mcpServers".*^\}\}$/ms.exec(dev.output)[0]);
    assert.deepEqual(Object.keys(mcpServers), ["iam", "jwt", "open"]);
    const bridged = new Client({ name: "tests", version: "1.0.0" });
    await bridged.connect(new StdioClientTransport(mcpServers.iam));
    const token = mcpServers.jwt.headers.Authorization.replace("Bearer ", "");
    for (const client of [bridged, await connect(mcpServers.jwt.url, { token }), await connect(mcpServers.open.url)]) {
      try {
        assert.equal((await listTools(client)).length, SHOP_TOOLS.length);
        assert.equal((await callTool(client, "prices___get_price", { item: "mocha" })).price, 2.5);
      } finally {
        await client.close();
      }
    }
    await until(() => /\d\d:\d\d:\d\d jwt prices___get_price \d+ ms ok/.test(dev.output));
    await until(() => dev.output.includes("[ai.function.pricing] pricing mocha"));
  });

  it("refuses no credentials, and the local token of another server", async () => {
    const token = await new LocalTokens().issue({
      allowedClients: ["web"],
      allowedAudiences: ["shop"],
      allowedScopes: ["read"],
    });
    const { status, error } = await post(
      dev.gateway("jwt").url,
      "ping",
      {},
      { headers: { authorization: `Bearer ${token}` } },
    );
    assert.deepEqual([status, error.message], [401, "Invalid Bearer token"]);
    for (const key of ["iam", "jwt"]) assert.equal((await post(dev.gateway(key).url, "ping", {})).status, 401);
  });
});
