// Passes its prompt to a tool, signed as its own role. A real agent would let a model pick the tool.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Sha256 } from "@aws-crypto/sha256-js";
import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { SignatureV4 } from "@smithy/signature-v4";

const gateway = new URL(process.env.BEDROCK_AGENTCORE_GATEWAY_URL as string);
const signer = new SignatureV4({
  service: "bedrock-agentcore",
  region: process.env.AWS_REGION as string,
  credentials: defaultProvider(),
  sha256: Sha256,
});

async function callTool(name: string, args: object): Promise<string> {
  const { protocol, host, hostname, pathname: path } = gateway;
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
  const headers = { host, "content-type": "application/json", accept: "application/json, text/event-stream" };
  const signed = await signer.sign({ method: "POST", protocol, hostname, path, headers, body });
  const response = await fetch(gateway, { method: "POST", headers: signed.headers, body });
  if (!response.ok) throw new Error(`The gateway answered ${response.status}.`);
  const { result } = (await response.json()) as { result: { content: [{ text: string }] } };
  return result.content[0].text;
}

createServer(async (request, response) => {
  response.setHeader("content-type", "application/json");
  if (request.url === "/ping") return response.end(JSON.stringify({ status: "Healthy" }));
  try {
    const { prompt } = (await json(request)) as { prompt: string };
    return response.end(await callTool("rooms___find_room", { room: prompt }));
  } catch (error) {
    return response.writeHead(500).end(JSON.stringify({ error: String(error) }));
  }
}).listen(8080);
