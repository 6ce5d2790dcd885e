// Stands in for a real agent, which would call the gateway at BEDROCK_AGENTCORE_GATEWAY_URL with signed requests.
import { createServer } from "node:http";

createServer((request, response) => {
  const answer = request.url === "/ping" ? { status: "Healthy" } : { answer: "Payday is the month's last weekday." };
  response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
}).listen(8080);
