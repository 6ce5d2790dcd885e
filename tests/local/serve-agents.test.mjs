import assert from "node:assert/strict";
import { BedrockAgentCoreClient, InvokeAgentRuntimeCommand } from "@aws-sdk/client-bedrock-agentcore";
import { describe, it } from "mocha";
import { DEVELOPER_CREDENTIALS } from "../../dist/local/serve/index.js";
import { deploy } from "../support/deploy.mjs";
import { signingFetch } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import { DISCOVERY_URL } from "../support/trees.mjs";

const SESSION = "x-amzn-bedrock-agentcore-runtime-session-id";

const files = {
  "server.js": `
    const server = require("node:http").createServer((request, response) => {
      if (request.url === "/exit") process.exit(1);
      if (request.url === "/stream") return response.write("data: first\\n\\n");
      const { url, headers } = request;
      response.end(JSON.stringify({ url, headers, word: process.env.WORD, pid: process.pid, ...server.address() }));
    });
    server.listen(Number(process.env.PORT ?? 8080), "0.0.0.0");`,
  "broken.js": 'throw new Error("no model key");',
};
const agent = (settings) => ({ handler: "server.js", ...settings });

describe("agents in the local cloud", () => {
  const serving = servingEachTest();

  async function serveAgents(agents, options) {
    const stack = await deploy({ agents }, { files });
    const plane = await serving(stack, options);
    const post = (key, path = "/invocations", headers = {}, credentials = DEVELOPER_CREDENTIALS) =>
      signingFetch(credentials)(plane.agentUrl(key) + path, { method: "POST", body: "{}", headers });
    return { stack, plane, post, seen: async (...args) => (await post(...args)).json() };
  }

  it("runs several on loopback at once, each at its protocol's path", async () => {
    const { seen } = await serveAgents({
      one: agent(),
      two: agent(),
      mcp: agent({ protocol: "mcp", environment: { PORT: 8000 } }),
      a2a: agent({ protocol: "A2A", environment: { PORT: 9000 } }),
    });
    const answers = await Promise.all(["one", "two", "mcp", "a2a"].map((key) => seen(key)));
    assert.deepEqual(
      answers.map(({ url }) => url),
      ["/invocations", "/invocations", "/mcp", "/"],
    );
    assert.deepEqual([...new Set(answers.map(({ address }) => address))], ["127.0.0.1"]);
    assert.equal(new Set(answers.map(({ port }) => port)).size, 4);
  });

  it("answers AWS's own client, at the endpoints that exist", async () => {
    const { stack, plane } = await serveAgents({ bot: agent({ endpoints: [{ name: "live" }] }) });
    const client = new BedrockAgentCoreClient({
      endpoint: plane.origin,
      region: "us-east-1",
      credentials: { ...DEVELOPER_CREDENTIALS },
    });
    const { agentRuntimeArn } = stack.one("AgentcoreAgentRuntime");
    const invoke = (more) => client.send(new InvokeAgentRuntimeCommand({ agentRuntimeArn, payload: "{}", ...more }));
    const { response, runtimeSessionId } = await invoke({ qualifier: "live" });
    assert.equal(JSON.parse(await response.transformToString()).headers[SESSION], runtimeSessionId);
    await assert.rejects(invoke({ qualifier: "gone" }), { name: "ResourceNotFoundException" });
    await assert.rejects(invoke({ runtimeSessionId: "short" }), { name: "ValidationException" });
  });

  it("passes on only the allowed headers", async () => {
    const { seen } = await serveAgents({ bot: agent({ requestHeaders: { allowlist: ["X-Tenant"] } }) });
    const { headers } = await seen("bot", "/invocations", { "x-tenant": "a", "x-other": "b" });
    assert.deepEqual([headers["x-tenant"], headers["x-other"], headers.authorization], ["a", undefined, undefined]);
  });

  it("refuses the unsigned, a role with no grant, and a signature where a token is needed", async () => {
    const authorizer = { jwt: { discoveryUrl: DISCOVERY_URL, allowedClients: ["app"] } };
    const { stack, plane, post } = await serveAgents({ bot: agent(), guarded: agent({ authorizer }) });
    assert.equal((await fetch(`${plane.agentUrl("bot")}/invocations`, { method: "POST" })).status, 401);
    const role = plane.credentialsFor(stack.one("Role", "shop.agent.guarded").arn);
    assert.equal((await post("bot", "/invocations", {}, role)).status, 403);
    const challenge = (await post("guarded")).headers.get("www-authenticate");
    const metadata = await (await fetch(/resource_metadata="([^"]+)"/.exec(challenge)[1])).json();
    assert.deepEqual(metadata.authorization_servers, ["https://login.example.com"]);
  });

  it("streams an answer before it ends", async () => {
    const { post } = await serveAgents({ bot: agent() });
    const reader = (await post("bot", "/stream")).body.getReader();
    assert.equal(Buffer.from((await reader.read()).value).toString(), "data: first\n\n");
    await reader.cancel();
  });

  it("keeps one process until the agent's settings change", async () => {
    const stackWith = (WORD) => deploy({ agents: { bot: agent({ environment: { WORD } }) } }, { files });
    let stack = await stackWith("old");
    const plane = await serving(() => stack.store, { auth: false });
    const seen = async () => (await fetch(`${plane.agentUrl("bot")}/invocations`, { method: "POST" })).json();
    const first = await seen();
    stack = await stackWith("old");
    assert.equal((await seen()).pid, first.pid);
    stack = await stackWith("new");
    assert.equal((await seen()).word, "new");
  });

  it("says why an agent cannot run", async () => {
    const image = "123456789012.dkr.ecr.us-east-1.amazonaws.com/bot:1";
    const { seen, post } = await serveAgents({
      boxed: { artifact: { image } },
      broken: { handler: "broken.js" },
      bot: agent(),
    });
    assert.match((await seen("boxed")).message, /is an image\. Set its handler/);
    assert.match((await seen("broken")).message, /ended before it listened on port 8080[^]*no model key/);
    assert.match((await seen("nobody")).message, /There is no agent "nobody"/);
    assert.equal((await post("bot", "/exit")).status, 424);
  });
});
