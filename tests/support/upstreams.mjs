import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterEach } from "mocha";

/**
 * Call inside `describe`. Gives a function that starts a server, which stands in for `origin` until the test ends and
 * records its requests. What `answer(request, response)` returns, if anything, is sent as JSON.
 */
export function upstreamsEachTest() {
  const servers = [];
  afterEach(() => {
    delete process.env.AGENTCORE_LOCAL_ENDPOINTS;
    for (const server of servers.splice(0)) server.close().closeAllConnections();
  });
  return async (origin, answer = () => ({ ok: true })) => {
    const requests = [];
    const server = http.createServer(async (request, response) => {
      requests.push(Object.assign(request, { body: await text(request) }));
      const reply = await answer(request, response);
      if (reply) response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
    });
    servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const entry = `${origin}=http://127.0.0.1:${server.address().port}`;
    process.env.AGENTCORE_LOCAL_ENDPOINTS = `${process.env.AGENTCORE_LOCAL_ENDPOINTS ?? ""} ${entry}`;
    return requests;
  };
}

/** An answer that is an MCP server. It lists one of `names` on each page. */
export function mcpServer(names, call = (params) => ({ content: [{ type: "text", text: JSON.stringify(params) }] })) {
  return async (request, response) => {
    const server = new Server({ name: "upstream", version: "1.0.0" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const index = Number(params?.cursor ?? 0);
      const tools = [{ name: names[index], inputSchema: { type: "object" } }];
      return { tools, nextCursor: names[index + 1] && String(index + 1) };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => call(params));
    const transport = new StreamableHTTPServerTransport({});
    await server.connect(transport);
    await transport.handleRequest(request, response, JSON.parse(request.body));
  };
}

/** An answer that is the OAuth server at `origin`. Its tokens are `token-1`, `token-2` and so on. */
export function oauthServer(origin, lifetime = 3600) {
  let issued = 0;
  return ({ url }) =>
    url === "/token"
      ? { access_token: `token-${++issued}`, token_type: "Bearer", expires_in: lifetime }
      : { issuer: origin, token_endpoint: `${origin}/token`, authorization_endpoint: `${origin}/authorize` };
}

export const API = "https://api.example.com";

/** An OpenAPI document. By default its one operation is `ping`. */
export const openApi = (paths = { "/ping": { get: { operationId: "ping" } } }, rest = {}) => ({
  openapi: "3.0.3",
  info: { title: "Shop", version: "1" },
  servers: [{ url: `${API}/v1` }],
  paths,
  ...rest,
});

export const inline = (document) => ({
  inlinePayload: { payload: typeof document === "string" ? document : JSON.stringify(document) },
});

const member = (target, traits = {}) => ({
  target: target.includes("#") ? target : `smithy.api#${target}`,
  traits: Object.fromEntries(Object.entries(traits).map(([name, value]) => [`smithy.api#${name}`, value])),
});

export const NOTES_ORIGIN = "https://notes.us-east-1.amazonaws.com";

/** A Smithy model whose one operation, `PutNote`, belongs to a resource and uses each kind of binding. */
export const NOTES_MODEL = {
  smithy: "2.0",
  shapes: {
    "shop#Notes": {
      type: "service",
      version: "2024-01-01",
      resources: [{ target: "shop#Note" }],
      traits: {
        "aws.protocols#restJson1": {},
        "aws.api#service": { sdkId: "Notes", endpointPrefix: "notes" },
        "aws.auth#sigv4": { name: "notebook" },
      },
    },
    "shop#Note": { type: "resource", put: { target: "shop#PutNote" } },
    "shop#PutNote": {
      type: "operation",
      input: { target: "shop#PutNoteInput" },
      traits: { "smithy.api#http": { method: "PUT", uri: "/notes/{key+}?kind=note" } },
    },
    "shop#Keyed": {
      type: "structure",
      traits: { "smithy.api#mixin": {} },
      members: { key: member("String", { httpLabel: {}, required: {} }) },
    },
    "shop#PutNoteInput": {
      type: "structure",
      mixins: [{ target: "shop#Keyed" }],
      members: {
        version: member("Integer", { httpQuery: "v" }),
        since: member("Timestamp", { httpHeader: "If-Modified-Since" }),
        labels: member("shop#Labels", { httpPrefixHeaders: "x-label-" }),
        note: member("shop#Entry", { jsonName: "Note" }),
      },
    },
    "shop#Labels": { type: "map", key: member("String"), value: member("String") },
    "shop#Entry": {
      type: "structure",
      members: { due: member("Timestamp", { jsonName: "due_at" }), parent: member("shop#Entry") },
    },
  },
};
