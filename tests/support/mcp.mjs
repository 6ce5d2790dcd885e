import { Sha256 } from "@aws-crypto/sha256-js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { SignatureV4 } from "@smithy/signature-v4";

/** A `fetch` that signs for AgentCore with SigV4. */
export function signingFetch(credentials, region = "us-east-1", { signingDate, send = fetch } = {}) {
  const signer = new SignatureV4({ service: "bedrock-agentcore", region, credentials, sha256: Sha256 });
  return async (url, init = {}) => {
    const { protocol, host, hostname, pathname: path } = new URL(url);
    const { method = "GET", body } = init;
    const unsigned = { ...Object.fromEntries(new Headers(init.headers)), host };
    const { headers } = await signer.sign(
      { method, protocol, hostname, path, headers: unsigned, body },
      { signingDate },
    );
    return send(url, { ...init, headers });
  };
}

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

/** The tools of every page. */
export async function listTools(client, cursor) {
  const { tools, nextCursor } = await client.listTools({ cursor });
  return nextCursor ? [...tools, ...(await listTools(client, nextCursor))] : tools;
}

/** What a tool answered, parsed as JSON. A tool's error is thrown. */
export async function callTool(client, name, args = {}) {
  const { isError, content } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}
