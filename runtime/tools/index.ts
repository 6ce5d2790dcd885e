import * as z from "zod";
import { type Builtin, type BuiltinName, missingSettings } from "../catalogue";
import { messageOf, redact } from "../errors";
import { type Call, type ToolContext, within } from "./call";

export type { ToolContext } from "./call";

/** Its arguments have passed the catalogue's schema, and have their defaults. */
type Implementation = (input: never, call: Call) => unknown;

const IMPLEMENTATIONS: Record<BuiltinName, () => Promise<Implementation>> = {
  web_search: async () => (await import("./search.js")).webSearch,
  parallel_web_search: async () => (await import("./search.js")).parallelWebSearch,
  web_fetch: async () => (await import("./web-fetch/index.js")).webFetch,
  vesearch: async () => (await import("./search.js")).vesearch,
  link_reader: async () => (await import("./link-reader.js")).linkReader,
  run_code: async () => (await import("./sandbox.js")).runCode,
  coding: async () => (await import("./sandbox.js")).coding,
  image_generate: async () => (await import("./images.js")).imageGenerate,
  image_edit: async () => (await import("./images.js")).imageEdit,
  video_generate: async () => (await import("./video.js")).videoGenerate,
  text_to_speech: async () => (await import("./speech.js")).textToSpeech,
  get_city_weather: async () => (await import("./weather.js")).cityWeather,
  get_location_weather: async () => (await import("./weather.js")).locationWeather,
};

/**
 * Checks the arguments and runs a tool. A result that is not an object comes as `{result}`. Every failure is thrown,
 * with a message that is fit for the model and holds no credential.
 */
export async function callBuiltin(tool: Builtin, input: unknown, context: ToolContext): Promise<object> {
  try {
    const missing = missingSettings(tool, context.settings);
    if (missing.length > 0) throw new Error(`It needs ${missing.join(", and ")}.`);
    const checked = z.fromJSONSchema(tool.inputSchema as z.core.JSONSchema.JSONSchema).safeParse(input);
    if (!checked.success) throw new Error(`The arguments are wrong.\n${z.prettifyError(checked.error)}`);
    const run = await IMPLEMENTATIONS[tool.name]();
    const result = await run(checked.data as never, within(context, tool.seconds * 1000));
    return typeof result === "object" && result !== null && !Array.isArray(result) ? result : { result };
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- The cause is not redacted.
    throw new Error(`${tool.name} failed. ${redact(messageOf(error), context.settings)}`);
  }
}
