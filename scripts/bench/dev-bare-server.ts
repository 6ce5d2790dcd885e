// What `dev` is compared with: the official SDK's server with one session, running the tool in the same process.
import { randomUUID } from "node:crypto";
import http from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const server = new McpServer({ name: "bare", version: "1.0.0" });
server.registerTool("echo___say", { inputSchema: { text: z.string() } }, ({ text }) => ({
  content: [{ type: "text", text: JSON.stringify({ text, version: 0 }) }],
}));
const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, enableJsonResponse: true });
void server.connect(transport).then(() => {
  http
    .createServer((request, response) => void transport.handleRequest(request, response))
    .listen(Number(process.argv[2]), "127.0.0.1");
});
