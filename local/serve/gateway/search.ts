import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { type GatewayTool, textResult } from "../targets/kind";

const MAX_RESULTS = 10;

/** AWS ranks by meaning. There is no model here, so this ranks by the words that a tool shares with the query. */
export const searchTool: GatewayTool = {
  definition: {
    name: "x_amz_bedrock_agentcore_search",
    description: "Finds the tools of this gateway that best fit a task.",
    inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
  },
  async call({ query }, exchange) {
    const candidates = [...(await exchange.tools()).values()].filter((tool) => tool !== searchTool);
    const definitions = candidates.map(({ definition }) => definition);
    const structuredContent = { tools: rank(definitions, String(query)).slice(0, MAX_RESULTS) };
    return { ...textResult(JSON.stringify(structuredContent)), structuredContent };
  },
};

/** Rare words count for more than common ones, and a word in the name counts twice. */
function rank(tools: Tool[], query: string): Tool[] {
  const entries = tools.map((tool) => {
    const text = [tool.name, tool.description, ...Object.keys(tool.inputSchema.properties ?? {})].join(" ");
    return { tool, name: wordsOf(tool.name), words: wordsOf(text), score: 0 };
  });
  for (const word of wordsOf(query)) {
    const holders = entries.filter(({ words }) => words.has(word));
    const weight = Math.log(1 + entries.length / holders.length);
    for (const entry of holders) entry.score += entry.name.has(word) ? 2 * weight : weight;
  }
  return entries.sort((a, b) => b.score - a.score).map(({ tool }) => tool);
}

function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return new Set(spaced.match(/[\p{L}\p{N}]+/gu)?.map((word) => word.replace(/(?<=...)s$/, "")));
}
