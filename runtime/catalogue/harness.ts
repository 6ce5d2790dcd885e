/** The settings through which a deployment describes its harness. */
export const HARNESS_SETTINGS = {
  name: "HARNESS_NAME",
  sharedOAuth: "HARNESS_SHARED_OAUTH",
  modelName: "MODEL_NAME",
  modelProvider: "MODEL_PROVIDER",
  modelApiBase: "MODEL_API_BASE",
  modelApiKey: "MODEL_API_KEY",
  systemPrompt: "SYSTEM_PROMPT",
  skills: "SKILLS",
  maxLlmCalls: "MAX_LLM_CALLS",
} as const;

/** The settings of the MCP server at a position, counted from 1. */
export const mcpSettings = (position: number): Record<"endpoint" | "protocol" | "apiKey", string> => ({
  endpoint: `MCP_${position}_ENDPOINT`,
  protocol: `MCP_${position}_PROTOCOL`,
  apiKey: `MCP_${position}_API_KEY`,
});

/** In the zip: the settings that are too long for variables, and a folder for each local skill. */
export const SETTINGS_FILE = "settings.json";
export const SKILLS_FOLDER = "skills";

export const MODEL_PROVIDERS = ["bedrock", "openai"] as const;
export const MCP_PROTOCOLS = ["streamable-http", "sse"] as const;
export const DEFAULT_MAX_LLM_CALLS = 500;
export const MAX_MCP_SERVERS = 20;

export const ENDPOINT = {
  pattern: /^(?=[!-~\u00a1-\uffff]+$)https?:\/\/[^/?#@\\]+([/?][^#]*)?$/ as RegExp,
  expected: "an http or https URL without a user name, a password or a fragment",
};

export const API_KEY = { pattern: /^[ -~]*$/ as RegExp, expected: "one line of ASCII text" };
