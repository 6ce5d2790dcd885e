import assert from "node:assert/strict";
import { RestApi } from "@pulumi/aws/apigateway/restApi.js";
import { describe, it } from "mocha";
import { Ai } from "pulumi-agentcore";
import { DEVELOPER_CREDENTIALS } from "../../dist/local/serve/index.js";
import { deploy } from "../support/deploy.mjs";
import { callTool, connect } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import {
  API,
  mcpServer,
  NOTES_MODEL,
  NOTES_ORIGIN,
  oauthServer,
  openApi,
  upstreamsEachTest,
} from "../support/upstreams.mjs";

const LOGIN = "https://login.example.com";
const string = { type: "string" };
const ORDERS = openApi({
  "/orders/{id}": {
    post: {
      operationId: "amend",
      parameters: [
        { name: "id", in: "path", required: true, schema: string },
        { name: "reason", in: "query", schema: string },
      ],
      requestBody: { content: { "application/json": { schema: { type: "object", properties: { note: string } } } } },
      responses: { 200: { description: "Amended" } },
    },
  },
});
const AMENDMENT = { id: "a/1", reason: "too late", note: "Sorry" };
const SENT = '/orders/a%2F1?reason=too%20late {"note":"Sorry"}';
const summaryOf = ({ method, url, body }) => `${method} ${url} ${body}`;

describe("an MCP client's call, through a deployed tree", () => {
  const start = servingEachTest();
  const upstream = upstreamsEachTest();
  const clientOf = async ({ store }) => connect((await start(store)).url, { credentials: DEVELOPER_CREDENTIALS });

  it("reaches an OpenAPI server with an API key", async () => {
    const requests = await upstream(API);
    const credentials = { provider: "shop", location: "HEADER", parameterName: "X-Key", prefix: "Token" };
    const tree = {
      credentials: { shop: { apiKey: "s3cret" } },
      tools: { orders: { openapi: "./orders.json", credentials } },
    };
    const client = await clientOf(await deploy(tree, { files: { "orders.json": JSON.stringify(ORDERS) } }));
    assert.deepEqual(await callTool(client, "orders___amend", AMENDMENT), { ok: true });
    assert.deepEqual(requests.map(summaryOf), [`POST /v1${SENT}`]);
    assert.equal(requests[0].headers["x-key"], "Token s3cret");
  });

  it("reaches an OpenAPI server on API Gateway, signed, when the spec went through S3", async () => {
    const origin = "https://a1b2c3d4e5.execute-api.eu-west-1.amazonaws.com";
    const requests = await upstream(origin);
    const get = (index) => ({ operationId: `get${index}`, description: "Reads. ".repeat(350), responses: {} });
    const paths = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`/r${index}`, { get: get(index) }]));
    const deployment = await deploy({ tools: { big: { openapi: openApi(paths), serverUrl: `${origin}/prod` } } });
    assert.ok(deployment.one("AgentcoreGatewayTarget").targetConfiguration.mcp.openApiSchema.s3);
    await callTool(await clientOf(deployment), "big___get499");
    assert.equal(requests[0].url, "/prod/r499");
    assert.match(requests[0].headers.authorization, /\/eu-west-1\/execute-api\/aws4_request/);
  });

  it("reaches an MCP server with an OAuth token", async () => {
    const requests = await upstream("https://mcp.example.com", mcpServer(["find"]));
    const logins = await upstream(LOGIN, oauthServer(LOGIN));
    const discoveryUrl = `${LOGIN}/.well-known/openid-configuration`;
    const deployment = await deploy({
      credentials: { login: { clientId: "shop", clientSecret: "s3cret", discoveryUrl } },
      tools: { docs: { mcp: "https://mcp.example.com/mcp?v=2", credentials: { provider: "login", scopes: ["read"] } } },
    });
    const echoed = await callTool(await clientOf(deployment), "docs___find", { text: "tea" });
    assert.deepEqual(echoed, { name: "find", arguments: { text: "tea" } });
    const seen = new Set(requests.map(({ url, headers }) => `${url} ${headers.authorization}`));
    assert.deepEqual([...seen], ["/mcp?v=2 Bearer token-1"]);
    assert.equal(logins.at(-1).headers.authorization, `Basic ${btoa("shop:s3cret")}`);
    assert.equal(logins.at(-1).body, "scope=read&grant_type=client_credentials");
  });

  it("reaches a Smithy service, signed", async () => {
    const requests = await upstream(NOTES_ORIGIN);
    const client = await clientOf(await deploy({ tools: { notes: { smithy: NOTES_MODEL } } }));
    await callTool(client, "notes___PutNote", { key: "a/b", version: 2, note: { due: "2024-01-01T00:00:00Z" } });
    assert.deepEqual(requests.map(summaryOf), ['PUT /notes/a/b?kind=note&v=2 {"Note":{"due_at":1704067200}}']);
    assert.match(requests[0].headers.authorization, /\/us-east-1\/notebook\/aws4_request/);
  });

  it("reaches the stage of a REST API from the same program, signed", async () => {
    const deployment = await deploy(() => {
      const api = new RestApi("orders", { body: JSON.stringify(ORDERS) });
      const filters = [{ path: "/orders/*", methods: ["POST"] }];
      const overrides = [{ path: "/orders/{id}", method: "POST", name: "change" }];
      return new Ai("shop", {
        tools: { rest: { apiGateway: { restApiId: api.id, stage: "prod", filters, overrides } } },
      });
    });
    const requests = await upstream(`https://${deployment.one("RestApi").id}.execute-api.us-east-1.amazonaws.com`);
    await callTool(await clientOf(deployment), "rest___change", AMENDMENT);
    assert.deepEqual(requests.map(summaryOf), [`POST /prod${SENT}`]);
    assert.match(requests[0].headers.authorization, /\/us-east-1\/execute-api\/aws4_request/);
  });
});
