import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { signingFetch as sign } from "../../dist/cli/client/signing.js";

export { listTools } from "../../dist/cli/client/gateway.js";

export const signingFetch = (credentials, region = "us-east-1", options) => sign(credentials, region, options);

/** The official MCP client, connected. It signs with `credentials` (for `region`) or sends a bearer `token`. */
export async function connect(url, { credentials, region, token } = {}) {
  const client = new Client({ name: "tests", version: "1.0.0" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), {
      fetch: credentials && signingFetch(credentials, region),
      requestInit: token && { headers: { authorization: `Bearer ${token}` } },
    }),
  );
  return client;
}

/** What a tool answered, parsed as JSON. A tool's error is thrown. */
export async function callTool(client, name, args = {}) {
  const { isError, content } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}
