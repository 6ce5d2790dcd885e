import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../errors";
import { Upstream } from "../outbound";
import { CALL_TIMEOUT_MS, LOOKUP_TIMEOUT_MS } from "../outbound/send";
import { type Payload, readPayload } from "../s3";
import { type Arguments, type TargetKind, textResult } from "./kind";

const MAX_TOOLS = 1000;

export const mcpServerTools: TargetKind<{ endpoint: string; mcpToolSchema?: Payload }> = async (
  { endpoint, mcpToolSchema },
  site,
) => {
  const definitions = mcpToolSchema
    ? givenTools(readPayload(site.plane.store, mcpToolSchema))
    : await inSession(new Upstream(site), endpoint, LOOKUP_TIMEOUT_MS, listTools);
  return definitions.map((definition) => ({
    definition,
    call(args, { plane, gateway }) {
      const upstream = new Upstream({ plane, gateway, target: site.target });
      return inSession(upstream, endpoint, CALL_TIMEOUT_MS, (client) =>
        callTool(upstream, client, definition.name, args),
      );
    },
  }));
};

function givenTools(text: string): Tool[] {
  const given: unknown = JSON.parse(text);
  const tools = ListToolsResultSchema.safeParse(Array.isArray(given) ? { tools: given } : given).data?.tools;
  if (!tools) throw new Error("mcpToolSchema must list tools, each with a name and an inputSchema of type object.");
  return tools;
}

async function listTools(client: Client): Promise<Tool[]> {
  const tools: Tool[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.request({ method: "tools/list", params: { cursor } }, ListToolsResultSchema);
    if (tools.push(...page.tools) > MAX_TOOLS) throw new Error(`A target can have at most ${MAX_TOOLS} tools.`);
    cursor = page.nextCursor;
  } while (cursor);
  return tools;
}

async function callTool(upstream: Upstream, client: Client, name: string, args: Arguments): Promise<CallToolResult> {
  try {
    const request = { method: "tools/call", params: { name, arguments: args } };
    const result = await client.request(request, CallToolResultSchema, { timeout: CALL_TIMEOUT_MS });
    if (!result.isError) return result;
    const hide = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? upstream.conceal(value) : value;
    return JSON.parse(JSON.stringify(result), hide) as CallToolResult;
  } catch (error) {
    if (error instanceof McpError) return textResult(upstream.conceal(error.message), true);
    throw error;
  }
}

/** Each use has a session of its own, so a server may restart between two calls. */
async function inSession<Result>(
  upstream: Upstream,
  endpoint: string,
  timeout: number,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const transport = new StreamableHTTPClientTransport(new URL(endpoint), { fetch: fetchThrough(upstream) });
  const client = new Client({ name: "agentcore-local-gateway", version: "1.0.0" });
  let timer: NodeJS.Timeout | undefined;
  // The client reports a broken stream only to `onerror`, and would go on waiting for the answer.
  const broken = new Promise<never>((_, reject) => {
    transport.onerror = reject;
    timer = setTimeout(
      () => reject(new Error(`The MCP server did not answer in ${timeout / 1000} seconds.`)),
      timeout,
    ).unref();
  });
  try {
    return await Promise.race([client.connect(transport).then(() => use(client)), broken]);
  } catch (error) {
    const message = upstream.conceal(messageOf(error));
    throw message === messageOf(error) ? error : new Error(message);
  } finally {
    clearTimeout(timer);
    void end(transport);
  }
}

/** The caller has its answer by now, so a server that will not end the session is left alone. */
async function end(transport: StreamableHTTPClientTransport): Promise<void> {
  const timer = setTimeout(() => void transport.close(), LOOKUP_TIMEOUT_MS).unref();
  await transport.terminateSession().catch(() => undefined);
  clearTimeout(timer);
  await transport.close();
}

function fetchThrough(upstream: Upstream): FetchLike {
  return async (url, { method = "GET", headers: given, body, signal } = {}) => {
    const headers = new Headers(given);
    // A gateway passes on no notifications, so it opens a stream only to resume an answer.
    if (method === "GET" && !headers.has("last-event-id")) return new Response(null, { status: 405 });
    return upstream.send(
      { method, url: new URL(url), headers, body: body as string | undefined },
      signal as AbortSignal,
    );
  };
}
