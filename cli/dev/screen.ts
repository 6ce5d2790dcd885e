import path from "node:path";
import type { ServeEvent } from "../../local/serve";
import type { Directory, Endpoint } from "../client/endpoint";

const MAX_TOOLS_SHOWN = 20;

/** What is served, and how to reach it. */
export function overview({ gateways, agents }: Directory, tools: Record<string, string[]>, auth: boolean): string {
  const heading = (kind: string, { key, url, authorizer }: Endpoint): string =>
    `${kind} ${key}  ${url}  (${auth ? authorizer : "no checks"})`;
  const lines = [
    ...gateways.flatMap((gateway) => {
      const names = tools[gateway.key] ?? [];
      const more = names.length > MAX_TOOLS_SHOWN ? [`and ${names.length - MAX_TOOLS_SHOWN} more`] : [];
      return [heading("Gateway", gateway), ...[...names.slice(0, MAX_TOOLS_SHOWN), ...more].map((name) => `  ${name}`)];
    }),
    ...agents.flatMap((agent) => [
      heading("Agent", agent),
      ...(agent.isImage ? ["  It is an image, which cannot run here. Set its handler to run it from source."] : []),
      ...(auth && agent.token ? [`  Authorization: Bearer ${agent.token}`] : []),
    ]),
  ];
  if (gateways.length === 0) return lines.join("\n");
  const servers = gateways.map(
    (gateway) => `  ${JSON.stringify(gateway.key)}: ${JSON.stringify(server(gateway, auth))}`,
  );
  return [...lines, "", "For an MCP client's config:", '{"mcpServers": {', servers.join(",\n"), "}}"].join("\n");
}

function server({ url, authorizer, token, region = "" }: Endpoint, auth: boolean): object {
  if (!auth || authorizer === "NONE") return { type: "http", url };
  if (token) return { type: "http", url, headers: { Authorization: `Bearer ${token}` } };
  // MCP clients cannot sign requests, so they start a command that does.
  return { command: process.execPath, args: [path.join(__dirname, "..", "main.js"), "mcp", url, "--region", region] };
}

export const clock = (time: Date = new Date()): string => time.toTimeString().slice(0, 8);

export function eventLine(event: ServeEvent): string {
  switch (event.type) {
    case "call": {
      const outcome = event.error === undefined ? "ok" : `failed: ${event.error}`;
      return `${event.gateway} ${event.tool} ${Math.round(event.milliseconds)} ms ${outcome}`;
    }
    case "invocation":
      return `${event.agent} ${event.path} ${Math.round(event.milliseconds)} ms status ${event.status}`;
    case "refusal":
      return `${event.gateway} refused with ${event.status}: ${event.reason}`;
    case "log":
      return `[${event.source}] ${event.line}`;
    case "warning":
      return `warning: ${event.message}`;
  }
}
