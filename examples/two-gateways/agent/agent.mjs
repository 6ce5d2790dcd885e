// The smallest agent that AgentCore Runtime accepts: it answers /ping and /invocations. A real one would ask a model.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

async function callTool(name, args) {
  const response = await fetch(process.env.BEDROCK_AGENTCORE_GATEWAY_URL, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
  });
  return (await response.json()).result.content[0].text;
}

createServer(async (request, response) => {
  const answer =
    request.url === "/ping"
      ? JSON.stringify({ status: "Healthy" })
      : await callTool("hours___opening_hours", { day: (await json(request)).prompt });
  response.setHeader("content-type", "application/json").end(answer);
}).listen(8080);
