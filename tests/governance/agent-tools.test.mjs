import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { callTool } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import { DISCOVERY_URL, assertProblems, read } from "../support/trees.mjs";
import { JWT, asDeveloper, namesFor } from "./support.mjs";

const SERVER = `
import http from "node:http";
import { json } from "node:stream/consumers";

http.createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const { id, method, params } = await json(request);
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "expert", version: "1" } },
    "tools/list": { tools: [{ name: "ask", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: JSON.stringify({ asked: params?.arguments }) }] },
  }[method];
  if (!result) return response.writeHead(202).end();
  response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
}).listen(8000, "0.0.0.0");`;

const INVOKE = "bedrock-agentcore:InvokeAgentRuntime";
const tools = { expert: { agent: "expert" } };

describe("an agent as a tool", () => {
  const start = servingEachTest();

  it("is served by the default gateway, which only the other agents get", async () => {
    const agents = { expert: { protocol: "MCP", handler: "server.mjs" }, front: { handler: "agent.py" } };
    const stack = await deploy({ tools, agents }, { files: { "server.mjs": SERVER } });
    const gatewayOf = (key) =>
      stack.one("AgentcoreAgentRuntime", `shop.agent.${key}`).environmentVariables?.BEDROCK_AGENTCORE_GATEWAY_URL;
    assert.deepEqual(["expert", "front"].map(gatewayOf), [undefined, stack.one("AgentcoreGateway").gatewayUrl]);
    assert.equal(stack.one("AgentcoreGatewayTarget").description, "The agent expert (version 1)");
    const client = await asDeveloper(await start(stack));
    assert.deepEqual(await namesFor(client), ["expert___ask"]);
    assert.deepEqual(await callTool(client, "expert___ask", { about: "tea" }), { asked: { about: "tea" } });
  });

  it("is refused in a cycle of any length", () => {
    const gateways = { first: { tools: "expert" }, second: { tools: "other" } };
    const treeTo = (gateway) => ({
      tools: { ...tools, other: { agent: "other" } },
      gateways,
      agents: { expert: { protocol: "MCP", gateway: "second" }, other: { protocol: "MCP", gateway } },
    });
    assert.deepEqual(read(treeTo(undefined)).problems, []);
    for (const gateway of ["first", "second"])
      assertProblems(read(treeTo(gateway)), { "agents.other.gateway": /cycle/ });
  });

  it("must speak MCP", () => {
    assertProblems(read({ tools, agents: { expert: {} } }), { "tools.expert.agent": /speaks HTTP/ });
  });

  it("needs an OAuth2 client, and gets no grant, if it takes JWTs", async () => {
    const agents = { expert: { protocol: "MCP", authorizer: JWT } };
    assertProblems(read({ tools, agents }), { "tools.expert": /needs credentials/ });
    const credentials = { login: { discoveryUrl: DISCOVERY_URL, clientId: "desk", clientSecret: "s3cret" } };
    const stack = await deploy({ credentials, tools: { expert: { agent: "expert", credentials: "login" } }, agents });
    assert.ok(stack.one("AgentcoreGatewayTarget").credentialProviderConfiguration.oauth.providerArn);
    assert.deepEqual(stack.granted("shop.gateway.default", INVOKE), []);
  });
});
