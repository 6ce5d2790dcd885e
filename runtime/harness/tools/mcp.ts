import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { type CallToolResult, ListToolsResultSchema, type Tool } from "@modelcontextprotocol/sdk/types.js";
import { type ToolSet, dynamicTool, jsonSchema } from "ai";
import { messageOf } from "../../errors";
import { type Call, untilAborted, within } from "../../tools/call";

export interface McpServer {
  endpoint: string;
  protocol?: string;
  apiKey?: string;
  fetch: typeof fetch;
}

export interface Source {
  server: McpServer;
  /** Names it in errors. Its URL may hold a secret. */
  label: string;
  /** Goes before each tool's name. */
  prefix: string;
}

const DISCOVERY_MS = 60_000;
const HANG_UP_MS = 2000;
const MAX_TOOLS = 1000;
const MAX_NAME_LENGTH = 64;

/** Connects for as long as the call lasts. A server that cannot be listed fails the run. */
export async function mcpTools(source: Source, call: Call, conceal: (text: string) => string): Promise<ToolSet> {
  const client = new Client({ name: "pulumi-agentcore-harness", version: "1.0.0" });
  const { signal } = within(call, DISCOVERY_MS);
  call.signal.addEventListener("abort", () => hangUp(client));
  // Opening an SSE stream heeds no signal.
  const tools = await untilAborted(signal, () => discover(client, source.server)).catch((cause: unknown) => {
    throw new Error(`The tools of ${source.label} could not be listed`, { cause });
  });
  const entries = tools.map(({ name, description, inputSchema }) => {
    const execute = (input: unknown): Promise<object> =>
      callTool(client, name, input, call).catch((error: unknown) => {
        throw new Error(conceal(messageOf(error)));
      });
    return [
      legalName(source.prefix + name),
      dynamicTool({ description, inputSchema: jsonSchema(inputSchema), execute }),
    ];
  });
  return Object.fromEntries(entries);
}

/** Tells a server that keeps sessions to drop this one. The answer has gone out already, so a failure is ignored. */
async function hangUp(client: Client): Promise<void> {
  if (client.transport instanceof StreamableHTTPClientTransport) {
    await Promise.race([
      client.transport.terminateSession().catch(() => undefined),
      setTimeout(HANG_UP_MS, undefined, { ref: false }),
    ]);
  }
  await client.close().catch(() => undefined);
}

async function discover(client: Client, { endpoint, protocol, apiKey, fetch }: McpServer): Promise<Tool[]> {
  const Transport = protocol === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  const requestInit = apiKey ? { headers: { authorization: `Bearer ${apiKey}` } } : undefined;
  await client.connect(new Transport(new URL(endpoint), { fetch, requestInit }));
  const tools: Tool[] = [];
  let cursor: string | undefined;
  do {
    // `listTools` would compile each output schema, and so run a stranger's regular expressions.
    const page = await client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema);
    if (tools.length + page.tools.length > MAX_TOOLS) throw new Error(`It has more than ${MAX_TOOLS} tools.`);
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}

async function callTool(client: Client, name: string, input: unknown, call: Call): Promise<object> {
  const { content, structuredContent, isError } = (await client.callTool(
    { name, arguments: input as Record<string, unknown> },
    undefined,
    { timeout: call.deadline - Date.now() },
  )) as CallToolResult;
  const text = content.map(textOf).join("\n");
  if (isError) throw new Error(text || `${name} failed.`);
  return structuredContent ?? { result: text };
}

function textOf(part: CallToolResult["content"][number]): string {
  if (part.type === "text") return part.text;
  if (part.type === "resource_link") return part.uri;
  return part.type === "resource" && "text" in part.resource ? part.resource.text : `[${part.type} content left out]`;
}

/** Models take short names of few characters. A hash keeps two changed names apart. */
function legalName(name: string): string {
  const cleaned = name.replace(/[^\w-]/g, "_");
  if (cleaned === name && name.length <= MAX_NAME_LENGTH) return name;
  const suffix = `_${createHash("sha256").update(name).digest("hex").slice(0, 8)}`;
  return cleaned.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}
