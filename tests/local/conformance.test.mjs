import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { after, before, describe, it } from "mocha";
import { startDev, toolNamed } from "../support/dev.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { internet } from "../support/internet.mjs";

const SUITE = path.join(repository, "node_modules/@modelcontextprotocol/conformance/dist/index.js");

const image = { type: "image", data: "AAAA", mimeType: "image/png" };
const resource = { type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "A note" } };
/** A function returns only text, so an MCP server is behind these tools. */
const CONTENT = {
  test_image_content: [image],
  test_audio_content: [{ type: "audio", data: "AAAA", mimeType: "audio/wav" }],
  test_embedded_resource: [resource],
  test_multiple_content_types: [{ type: "text", text: "Three kinds" }, image, resource],
};

function mcpServer({ body }, response) {
  if (body?.id === undefined) return response.writeHead(body ? 202 : 405).end();
  const { id, method, params } = body;
  const results = {
    initialize: {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name: "media", version: "1" },
    },
    "tools/list": { tools: Object.keys(CONTENT).map((name) => toolNamed(name)) },
    "tools/call": { content: CONTENT[params?.name] },
  };
  response.setHeader("content-type", "application/json");
  return { jsonrpc: "2.0", id, result: results[method] };
}

describe("the MCP conformance suite", () => {
  let dev, upstream, prefixing;
  // The suite imports `fs.globSync`, which Node 20 lacks and these scenarios never call.
  const folder = folderWith({
    "hooks.mjs": `export const resolve = (name, context, next) =>
      next(name === "fs" && context.parentURL.includes("/conformance/dist/") ? new URL("fs.mjs", import.meta.url).href : name);`,
    "fs.mjs": `export * from "node:fs"; export const globSync = undefined;`,
    "register.mjs": `import { register } from "node:module"; register("./hooks.mjs", import.meta.url);`,
  });

  before(async () => {
    upstream = await internet(mcpServer);
    const tools = {
      lambda: { function: "one", toolSchema: [toolNamed("test_simple_text"), toolNamed("test_error_handling")] },
      media: { mcp: "https://media.example.com/mcp" },
    };
    const ai = { tools, gateways: { default: { authorizer: "NONE", tools: Object.keys(tools) } } };
    const handler = `export const handler = async (_, { clientContext }) => {
      if (clientContext.custom.bedrockAgentCoreToolName.includes("error")) throw new Error("on purpose");
      return "Some text";
    };`;
    dev = await startDev(
      { "ai.yml": { functions: { one: { handler: "one.handler" } }, ai }, "one.mjs": handler },
      { env: { AGENTCORE_LOCAL_ENDPOINTS: `https://media.example.com=${upstream.origin}` } },
    );
    // The suite calls tools by fixed names, and a gateway's names start with their target's. Nothing else is changed.
    prefixing = await internet(async ({ method, headers, body }, response) => {
      const name = body?.method === "tools/call" && body.params.name;
      if (name) body.params.name = `${name in CONTENT ? "media" : "lambda"}___${name}`;
      const passed = Object.entries(headers).filter(([key]) => /^(accept|content-type|mcp-.*)$/.test(key));
      const answer = await fetch(dev.gateway().url, { method, headers: passed, body: JSON.stringify(body) });
      const text = await answer.text();
      assert.doesNotMatch(text, /Unknown tool/);
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(text);
    });
  });
  after(() => Promise.all([dev?.stop(), upstream.close(), prefixing?.close()]));

  const calls = ["simple-text", "error", "image", "audio", "embedded-resource", "mixed-content"];
  for (const scenario of [
    "server-initialize",
    "ping",
    "tools-list",
    "dns-rebinding-protection",
    ...calls.map((it) => `tools-call-${it}`),
  ]) {
    it(`passes ${scenario}`, async () => {
      const url = scenario.startsWith("tools-call") ? prefixing.origin : dev.gateway().url;
      const args = ["--import", "./register.mjs", SUITE, "server", "--url", url, "--scenario", scenario];
      const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder });
      assert.match(stdout, /Passed: ([1-9])\/\1, 0 failed/);
    });
  }
});
