import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { describe, it } from "mocha";
import { callTool, connect, listTools } from "../support/mcp.mjs";
import { allow, functionArn, post, servingEachTest, Stack } from "../support/served-stack.mjs";

const ECHO = "exports.handler = async (event) => event;";
const tool = (name, description = name, inputSchema = { type: "object" }) => ({ name, description, inputSchema });

describe("a local gateway", () => {
  const start = servingEachTest();

  it("answers at its key, its logical name and its id, and names the choices otherwise", async () => {
    const stack = new Stack().gateway();
    const { gatewayUrl } = await start(stack);
    const ping = (name) => post(gatewayUrl(name), "ping");
    for (const name of ["default", "shop.default", "shop-abcdefghij"]) assert.deepEqual((await ping(name)).result, {});
    assert.equal((await ping("nope")).message, 'There is no gateway "nope". Use one of: shop.default.');
    stack.put("aws:bedrock/agentcoreGateway:AgentcoreGateway", "other", {}, "desk.default");
    assert.match((await ping("default")).message, /Several gateways .* shop.default, desk.default/);
  });

  it("agrees on a listed version, gives its instructions, and refuses other versions", async () => {
    const { url } = await start(
      new Stack().gateway({ mcp: { supportedVersions: ["2025-06-18"], instructions: "Be kind" } }),
    );
    const client = await connect(url);
    assert.equal(client.transport.protocolVersion, "2025-06-18");
    assert.equal(client.getInstructions(), "Be kind");
    const { status, error } = await post(url, "tools/list");
    assert.deepEqual([status, error.message], [400, "Unsupported MCP protocol version: 2025-03-26"]);
  });

  it("lists prefixed tools thirty at a time, from S3 too", async () => {
    const tools = Array.from({ length: 60 }, (_, index) => tool(`t${index}`));
    const stack = new Stack()
      .gateway()
      .target("many", { s3: { uri: "s3://schemas/a/b.json" } })
      .target("one");
    stack.put("aws:s3/bucketObjectv2:BucketObjectv2", "schemas/a/b.json", {
      bucket: "schemas",
      key: "a/b.json",
      content: JSON.stringify(tools),
    });
    const client = await connect((await start(stack)).url);
    assert.equal((await client.listTools()).tools.length, 30);
    assert.deepEqual(
      (await listTools(client)).map(({ name }) => name),
      [...tools.map(({ name }) => `many___${name}`), "one___run"],
    );
    await assert.rejects(client.listTools({ cursor: "nonsense" }), { code: -32602 });
  });

  it("warns of a target that it cannot list, and serves the others", async () => {
    const { url, events } = await start(
      new Stack()
        .gateway()
        .target("lost", { s3: { uri: "s3://no/where" } })
        .target("one"),
    );
    assert.equal((await post(url, "tools/list")).result.tools.length, 1);
    assert.match(events[0].message, /target "lost": s3:\/\/no\/where is not in the local cloud/);
  });

  it("turns nested schemas into JSON Schema and checks arguments against them", async () => {
    const size = { properties: { cm: { type: "number" } }, required: ["cm"] };
    const box = [
      { name: "size", type: "object", propertiesJson: JSON.stringify(size) },
      { name: "tags", type: "array", itemsJson: '{"type":"string"}' },
    ];
    const properties = [
      { name: "id", type: "string", description: "Which", required: true },
      { name: "count", type: "integer", required: false },
      { name: "boxes", type: "array", items: { type: "object", properties: box } },
    ];
    const inlinePayloads = [tool("run", "Packs", { type: "object", properties })];
    const client = await connect((await start(new Stack().gateway().target("pack", { inlinePayloads }))).url);
    const boxSchema = { size: { type: "object", ...size }, tags: { type: "array", items: { type: "string" } } };
    assert.deepEqual((await listTools(client))[0].inputSchema, {
      type: "object",
      properties: {
        id: { type: "string", description: "Which" },
        count: { type: "integer" },
        boxes: { type: "array", items: { type: "object", properties: boxSchema } },
      },
      required: ["id"],
    });
    await assert.rejects(callTool(client, "pack___run", { count: "2", boxes: [{ tags: [1] }] }), {
      message: [
        "ValidationException - Parameter validation failed: Invalid request parameters:",
        "- Missing required field(s): 'id'",
        "- Field '/count' has invalid type: string found, integer expected",
        "- Field '/boxes/0/tags/0' has invalid type: integer found, string expected",
      ].join("\n"),
    });
  });

  it("gives structured content for a tool with an output schema", async () => {
    const inlinePayloads = [{ ...tool("run"), outputSchema: { type: "object" } }];
    const client = await connect(
      (await start(new Stack().gateway().tool("echo", ECHO).target("echo", { inlinePayloads }))).url,
    );
    await listTools(client);
    assert.deepEqual((await client.callTool({ name: "echo___run", arguments: { a: 1 } })).structuredContent, { a: 1 });
  });

  it("lists the search tool first and ranks by shared words", async () => {
    const filler = Array.from({ length: 12 }, (_, index) => tool(`t${index}`, "Reads an order"));
    const inlinePayloads = [...filler, tool("refundOrder", "Gives money back")];
    const stack = new Stack().gateway({ mcp: { searchType: "SEMANTIC" } }).target("shop", { inlinePayloads });
    const client = await connect((await start(stack)).url);
    const [{ name }] = await listTools(client);
    assert.equal(name, "x_amz_bedrock_agentcore_search");
    const { structuredContent, content } = await client.callTool({ name, arguments: { query: "refund orders" } });
    assert.deepEqual([structuredContent.tools.length, structuredContent.tools[0].name], [10, "shop___refundOrder"]);
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
  });

  it("hides a failure's cause from the caller unless the level is DEBUG, and always reports it", async () => {
    const stack = new Stack()
      .gateway({ exceptionLevel: undefined })
      .tool("bad", "exports.handler = async () => { throw new RangeError('too far'); };");
    const { url, events } = await start(stack);
    const client = await connect(url);
    await assert.rejects(callTool(client, "bad___run"), { message: "An internal error occurred. Please retry later." });
    assert.equal(events.find(({ type }) => type === "call").error, "RangeError: too far");
    stack.gateway();
    await assert.rejects(callTool(client, "bad___run"), { message: "RangeError: too far" });
  });

  it("says that a function is not local, at any level", async () => {
    const client = await connect((await start(new Stack().gateway({ exceptionLevel: undefined }).target("far"))).url);
    await assert.rejects(callTool(client, "far___run"), /function:far is not in the local cloud/);
  });

  it("calls a function only through a role that it can assume and that allows the call", async () => {
    const stack = new Stack().gateway().tool("echo", ECHO);
    const client = await connect((await start(stack)).url);
    assert.deepEqual(await callTool(client, "echo___run"), {});
    stack.role("gateway", [allow("lambda:InvokeFunction", functionArn("other"))]);
    await assert.rejects(callTool(client, "echo___run"), /not authorized to perform: lambda:InvokeFunction/);
    stack.role("gateway", [allow("*", "*")], { assumeRolePolicy: "{}" });
    await assert.rejects(callTool(client, "echo___run"), /not authorized to perform AssumeRole/);
  });

  it("answers what is not a proper call with the protocol's errors", async () => {
    const { url } = await start(new Stack().gateway());
    assert.deepEqual((await post(url, "tools/call", { name: "x" })).error, {
      code: -32602,
      message: "Unknown tool: x",
    });
    assert.equal((await post(url, "tools/call", { name: "x", arguments: 1 })).error.code, -32602);
    assert.equal((await post(url, "prompts/list")).error.code, -32601);
    const raw = (body) => fetch(url, { method: "POST", body });
    assert.equal((await (await raw("{")).json()).error.code, -32700);
    assert.equal((await (await raw("[]")).json()).error.code, -32600);
    assert.equal((await raw('{"jsonrpc":"2.0","method":"notifications/initialized"}')).status, 202);
    assert.equal((await raw("x".repeat(7_000_000))).status, 413);
    assert.equal((await fetch(url)).status, 405);
  });

  it("refuses a foreign Host or Origin", async () => {
    const { url } = await start(new Stack().gateway());
    const statusWith = async (headers) => {
      const request = http.request(url, { method: "POST", headers }).end('{"jsonrpc":"2.0","id":1,"method":"ping"}');
      return (await once(request, "response"))[0].resume().statusCode;
    };
    assert.equal(await statusWith({ host: "localhost:1", origin: "http://localhost:6274" }), 200);
    for (const headers of [{ host: "example.com" }, { origin: "http://localhost.example.com" }, { origin: "null" }]) {
      assert.equal(await statusWith(headers), 403);
    }
  });
});
