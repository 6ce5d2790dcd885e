import type { ToolSet } from "ai";
import type { Call } from "../../tools/call";
import type { Deployment } from "../deployment";
import type { Overrides } from "../requests";
import type { Source } from "./mcp";

/** The tools of the gateway and the MCP servers. A request's servers take the place of the deployment's. */
export async function remoteTools(
  { settings, outbound, mcpServers }: Deployment,
  overrides: Overrides,
  call: Call,
  conceal: (text: string) => string,
): Promise<ToolSet> {
  const asked = overrides.mcp_servers?.map(({ endpoint, protocol, api_key }) => ({
    endpoint,
    protocol,
    apiKey: api_key ?? undefined,
    fetch: outbound.public,
  }));
  const sources = (asked ?? mcpServers).map((server, index): Source => ({
    server,
    label: `MCP server ${index + 1}`,
    prefix: `mcp_${index + 1}_`,
  }));
  const endpoint = settings.BEDROCK_AGENTCORE_GATEWAY_URL;
  if (endpoint) {
    const fetch = (await import("./signing.js")).signedAsRole(outbound.trusted, endpoint, settings);
    sources.unshift({ server: { endpoint, fetch }, label: "the gateway", prefix: "" });
  }
  if (sources.length === 0) return {};
  const { mcpTools } = await import("./mcp.js");
  return Object.assign({}, ...(await Promise.all(sources.map((source) => mcpTools(source, call, conceal)))));
}
