import { IMAGE_EDIT, IMAGE_GENERATE, VIDEO_GENERATE } from "./media";
import { type Schema, integer, object, text, texts } from "./schema";
import {
  type Need,
  SEARCH_KEYS,
  type Settings,
  VOLCENGINE_KEYS,
  accessKeys,
  anyOf,
  apiKey,
  describeNeed,
  isBytePlus,
  valuesFor,
} from "./settings";

export type { Schema } from "./schema";
export * from "./settings";

export type BuiltinName =
  | "web_search"
  | "parallel_web_search"
  | "web_fetch"
  | "vesearch"
  | "link_reader"
  | "run_code"
  | "coding"
  | "image_generate"
  | "image_edit"
  | "video_generate"
  | "text_to_speech"
  | "get_city_weather"
  | "get_location_weather";

export interface Builtin {
  name: BuiltinName;
  /** What a model reads. */
  description: string;
  inputSchema: Schema;
  /** The settings that it cannot run without. They differ under BytePlus. */
  needs(settings: Settings): Need[];
  /** The longest that a call may take, where the host allows as much. */
  seconds: number;
  makesFiles?: boolean;
}

const query = text("What to search for.", { minLength: 1 });
const city = object({ city: text("The city's name in English.") });

export const BUILTINS: readonly Builtin[] = [
  {
    name: "web_search",
    description: "Searches the web and returns summaries of the matching pages.",
    inputSchema: object({ query }),
    needs: (settings) => [isBytePlus(settings) ? anyOf("BYTEPLUS_WEB_SEARCH_API_KEY") : SEARCH_KEYS],
    seconds: 60,
  },
  {
    name: "parallel_web_search",
    description: "Runs several web searches at once and returns the summaries by query.",
    inputSchema: object({ queries: texts("What to search for.", 20) }),
    needs: () => [SEARCH_KEYS],
    seconds: 60,
  },
  {
    name: "web_fetch",
    description: "Fetches a public web page or PDF as Markdown or plain text. It runs no JavaScript.",
    inputSchema: object(
      { url: text("An http or https URL.") },
      {
        extract_mode: text("markdown or text.", { default: "markdown" }),
        max_chars: integer("The most characters to return, up to 200000.", { default: 50_000 }),
      },
    ),
    needs: () => [],
    seconds: 30,
  },
  {
    name: "vesearch",
    description: "Searches the web, social media and news, and returns a summary.",
    inputSchema: object({ query }),
    needs: () => [anyOf("TOOL_VESEARCH_ENDPOINT"), apiKey(VOLCENGINE_KEYS, "TOOL_VESEARCH_API_KEY")],
    seconds: 30,
  },
  {
    name: "link_reader",
    description: "Reads the titles and content of web pages, PDFs or Douyin videos.",
    inputSchema: object({ url_list: texts("The URLs to read.", 3) }),
    needs: (settings) => [isBytePlus(settings) ? VOLCENGINE_KEYS : apiKey(VOLCENGINE_KEYS, "MODEL_AGENT_API_KEY")],
    seconds: 60,
  },
  {
    name: "run_code",
    description: "Runs Python or Bash in an AgentKit sandbox and returns the output.",
    inputSchema: object(
      { code: text("The code to run."), language: text("python3 or bash.") },
      {
        timeout: integer("Seconds that the code may run.", { minimum: 1, maximum: 300, default: 30 }),
        exec_dir: text("The working directory. Bash only.", { default: "/tmp" }),
        env: { type: "object", description: "Variables. Bash only.", additionalProperties: { type: "string" } },
        hard_timeout: integer("Seconds until it is killed. Bash only.", { minimum: 1, maximum: 300, default: 300 }),
        max_output_length: integer("The most characters of output. Bash only.", { minimum: 1, default: 30_000 }),
      },
    ),
    needs: (settings) => [anyOf("AGENTKIT_TOOL_ID_SCRIPT", "AGENTKIT_TOOL_ID"), accessKeys(settings)],
    seconds: 330,
  },
  {
    name: "coding",
    description: "Hands a coding task to an OpenCode sandbox and returns its report.",
    inputSchema: object(
      { workflow_prompt: text("The task, with everything needed to do it.") },
      { timeout: integer("Seconds that the task may take.", { minimum: 20, maximum: 900, default: 900 }) },
    ),
    needs: (settings) => [anyOf("AGENTKIT_TOOL_ID_OPENCODE", "AGENTKIT_TOOL_ID"), accessKeys(settings)],
    seconds: 930,
  },
  {
    name: "image_generate",
    description: "Generates images from prompts and reference images, and returns their links.",
    inputSchema: IMAGE_GENERATE,
    needs: (settings) => [apiKey(accessKeys(settings), "MODEL_IMAGE_API_KEY", "MODEL_AGENT_API_KEY")],
    seconds: 600,
    makesFiles: true,
  },
  {
    name: "image_edit",
    description: "Edits images as prompts describe, and returns the results' links.",
    inputSchema: IMAGE_EDIT,
    needs: (settings) => [apiKey(accessKeys(settings), "MODEL_EDIT_API_KEY", "MODEL_AGENT_API_KEY")],
    seconds: 600,
    makesFiles: true,
  },
  {
    name: "video_generate",
    description: "Generates videos from text, frames or references. Returns links, and the ids of unfinished tasks.",
    inputSchema: VIDEO_GENERATE,
    needs: (settings) => [apiKey(accessKeys(settings), "MODEL_VIDEO_API_KEY", "MODEL_AGENT_API_KEY")],
    seconds: 1200,
  },
  {
    name: "text_to_speech",
    description: "Speaks a text as 24 kHz PCM audio, and returns where the file is.",
    inputSchema: object({ text: text("What to say.", { minLength: 1 }) }),
    needs: () => [anyOf("TOOL_VESPEECH_APP_ID"), apiKey(VOLCENGINE_KEYS, "TOOL_VESPEECH_API_KEY")],
    seconds: 120,
    makesFiles: true,
  },
  {
    name: "get_city_weather",
    description: "A demonstration, not live weather: returns fixed examples for ten Chinese cities.",
    inputSchema: city,
    needs: () => [],
    seconds: 5,
  },
  {
    name: "get_location_weather",
    description: "A demonstration, not live weather: returns a random example.",
    inputSchema: city,
    needs: () => [],
    seconds: 5,
  },
];

export const findBuiltin = (name: string): Builtin | undefined => BUILTINS.find((tool) => tool.name === name);

/** The names in a comma-separated list, trimmed, each once. */
export const splitNames = (names: string): string[] =>
  [...new Set(names.split(",").map((name) => name.trim()))].filter(Boolean);

/** What a tool still needs, each as `A or B + C`. */
export function missingSettings(tool: Builtin, settings: Settings): string[] {
  return tool
    .needs(settings)
    .filter((need) => !valuesFor(need, settings))
    .map(describeNeed);
}
