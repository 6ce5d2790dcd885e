import {
  API_KEY,
  DEFAULT_MAX_LLM_CALLS,
  ENDPOINT,
  MAX_MCP_SERVERS,
  MCP_PROTOCOLS,
  MODEL_PROVIDERS,
} from "../../runtime/catalogue/harness";
import { builtinNames, builtinSettings } from "./builtins";
import { type RecordShape, choice, either, integer, list, optional, record, required, text } from "./shapes";

const url = text({ max: 2048, format: ENDPOINT });
const apiKey = text({ secret: true, format: API_KEY });

const model = record("HarnessModel", "The model that a harness reasons with.", {
  name: required(text({ max: 2048 }), "Its id. For Bedrock, a model or an inference profile, by id or ARN."),
  provider: optional(
    choice(MODEL_PROVIDERS, { plain: true }),
    "`bedrock`, or `openai` for any endpoint that speaks OpenAI's chat completions, such as Ark.",
    "bedrock",
  ),
  apiBase: optional(url, "The URL before `/chat/completions`; required with `openai`. For Bedrock, a VPC endpoint."),
  apiKey: optional(
    apiKey,
    "The key of an `openai` endpoint. It is kept in Secrets Manager and sent only to `apiBase`.",
  ),
});

const mcpServer = record("HarnessMcpServer", "A remote MCP server whose tools a harness may use.", {
  endpoint: required(url, "Its URL."),
  protocol: optional(choice(MCP_PROTOCOLS, { plain: true }), "Its transport.", "streamable-http"),
  apiKey: optional(apiKey, "Sent as a bearer token. It is kept in Secrets Manager."),
});

export const harness: RecordShape = record("Harness", "An agent that is described instead of written.", {
  model: required(model, "The model that it reasons with."),
  systemPrompt: optional(text({ min: 0, max: 1_000_000 }), "Its instructions. An Output may have 2048 characters."),
  tools: optional(builtinNames, "Built-in tools that every request has, such as `web_fetch, get_city_weather`."),
  mcpServers: optional(
    list(mcpServer, { max: MAX_MCP_SERVERS }),
    "MCP servers. The model sees their tools as `mcp_<position>_<name>`, counted from 1.",
  ),
  skills: optional(
    either(text({ plain: true, min: 0 }), list(text({ plain: true }))),
    "Skills, as a list or with commas between them: a folder that holds a `SKILL.md` (`./skills/refunds`), a hub's " +
      "path (`clawhub/owner/skill`), a skill space (`ss-…`) or one skill of a space (`ss-…:s-…`).",
  ),
  maxLlmCalls: optional(
    integer({ min: 1 }),
    `How often one request may call the model; ${DEFAULT_MAX_LLM_CALLS} by default.`,
  ),
  ...builtinSettings,
});
