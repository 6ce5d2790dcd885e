import { Ai } from "pulumi-agentcore";

const ai = new Ai("shop", {
  functions: { pricing: { handler: "handlers/pricing.handler" } },
  tools: { prices: { function: "pricing", toolSchema: "./pricing.tools.json" } },
});

export const gatewayUrl = ai.gateways.default.url;
