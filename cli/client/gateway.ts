import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { CALL_TIMEOUT_MS } from "../../local/serve/outbound/send";
import { fetchFor } from "./access";
import type { Endpoint } from "./endpoint";

export async function transportTo(endpoint: Endpoint): Promise<StreamableHTTPClientTransport> {
  return new StreamableHTTPClientTransport(new URL(endpoint.url), { fetch: await fetchFor(endpoint) });
}

/** Runs `use` with the official MCP client, connected to a gateway. */
export async function withClient<Result>(
  endpoint: Endpoint,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ name: "pulumi-agentcore", version: "1" });
  try {
    await client.connect(await transportTo(endpoint));
    return await use(client);
  } finally {
    await client.close();
  }
}

/** The tools of every page. */
export async function listTools(client: Client): Promise<Tool[]> {
  const tools: Tool[] = [];
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  while (!cursors.has(cursor)) {
    cursors.add(cursor);
    const page = await client.listTools({ cursor });
    tools.push(...page.tools);
    cursor = page.nextCursor || undefined;
  }
  return tools;
}

export async function callTool(
  client: Client,
  name: string,
  args: Record<string, unknown>,
  onprogress?: (progress: { progress: number; message?: string }) => void,
): Promise<CallToolResult> {
  const options = { timeout: CALL_TIMEOUT_MS, onprogress };
  return (await client.callTool({ name, arguments: args }, undefined, options)) as CallToolResult;
}

export function textOf({ content }: CallToolResult): string {
  return content.map((part) => (part.type === "text" ? part.text : JSON.stringify(part))).join("\n");
}
