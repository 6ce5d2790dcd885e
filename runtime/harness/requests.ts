import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { API_KEY, ENDPOINT, MAX_MCP_SERVERS, MCP_PROTOCOLS, MODEL_PROVIDERS } from "../catalogue/harness";

/** What a request changes, for itself alone. */
export interface Overrides {
  model_name?: string;
  model_provider?: string;
  model_api_base?: string;
  model_api_key?: string;
  system_prompt?: string;
  tools?: string;
  skills?: string;
  mcp_servers?: { endpoint: string; protocol?: string; api_key?: string | null }[] | null;
  max_llm_calls?: number | null;
}

/** A request on any route. */
export interface Invocation {
  prompt: string;
  user: string;
  session: string;
  overrides: Overrides;
  /** Whether it overrides more than `mcp_servers`. */
  overwrite: boolean;
  maxLlmCalls?: number | null;
  streaming?: boolean;
  /** Echoed in the reply. */
  harnessName?: string;
  invocationId?: string | null;
}

const DEFAULT_ID = "default";
const UNSUPPORTED = /^(runtime|registry_\w+|knowledgebase|sandbox)$/;

const matching = ({ pattern, expected }: typeof ENDPOINT): z.ZodString =>
  z.string().regex(pattern, `Must be ${expected}`);
const id = z.string().min(1).max(1024);
const prompt = z.string().regex(/\S/, "Must not be empty");
const names = z.string().max(10_000);
const callLimit = z.int().min(1).nullish();
const apiKey = z.string().trim().pipe(matching(API_KEY));
const endpoint = matching(ENDPOINT).refine(URL.canParse, "Must be a valid URL");

const mcpServer = z.strictObject({ endpoint, protocol: z.enum(MCP_PROTOCOLS).optional(), api_key: apiKey.nullish() });

const harness = z
  .looseObject({
    model_name: z.string().optional(),
    model_provider: z
      .string()
      .toLowerCase()
      .pipe(z.enum([...MODEL_PROVIDERS, ""]))
      .optional(),
    model_api_base: z
      .string()
      .refine((base) => !base || endpoint.safeParse(base).success, `Must be ${ENDPOINT.expected}`)
      .optional(),
    model_api_key: apiKey.optional(),
    system_prompt: z.string().optional(),
    tools: names.optional(),
    skills: names.optional(),
    mcp_servers: z.array(mcpServer).max(MAX_MCP_SERVERS).nullish(),
    max_llm_calls: callLimit,
  })
  .nullish();

const run = z.object({ user_id: id, session_id: id, max_llm_calls: callLimit });
const InvokeBody = z.object({ prompt, harness_name: z.string(), harness, run_agent_request: run });
const ShortBody = InvokeBody.extend({
  harness_name: z.string().optional(),
  run_agent_request: run.partial().optional(),
});

const SseBody = run.extend({
  app_name: z.string(),
  new_message: z
    .object({ parts: z.array(z.object({ text: z.string().nullish() })) })
    .transform(({ parts }) => {
      if (parts.some(({ text }) => typeof text !== "string")) console.warn("Skipped a part that is not text.");
      return parts.flatMap(({ text }) => text ?? []).join("\n");
    })
    .pipe(prompt),
  streaming: z.boolean().optional(),
  invocation_id: id.nullish(),
  harness,
});

export const refusal = (status: 400 | 401 | 404 | 422, body: object): HTTPException =>
  new HTTPException(status, { res: Response.json(body) });

export async function readBody(request: Request): Promise<Record<string, unknown>> {
  const text = await request.text();
  try {
    return z.looseObject({}).parse(JSON.parse(text));
  } catch {
    throw refusal(422, { detail: [{ type: "json_invalid", loc: ["body"], msg: "The body must be a JSON object" }] });
  }
}

/** The body of `/harness/invoke`. Given a session to fall back on, it needs only `prompt`. */
export function readInvoke(body: object, headers: Headers, fallbackSession?: string): Invocation {
  const given = validate(fallbackSession ? ShortBody : InvokeBody, body, ["body"]);
  return {
    prompt: given.prompt,
    harnessName: given.harness_name,
    user: given.run_agent_request?.user_id ?? DEFAULT_ID,
    session: given.run_agent_request?.session_id ?? fallbackSession ?? DEFAULT_ID,
    maxLlmCalls: given.run_agent_request?.max_llm_calls,
    ...overridesOf(given.harness, headers),
  };
}

/** The body of `/run_sse`, whose keys may be in camelCase. With overrides, the ids have defaults and text streams. */
export function readRunSse(body: object, headers: Headers): Invocation {
  const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const fields = Object.fromEntries(Object.entries(body).map(([key, value]) => [snakeCase(key), value]));
  const { overrides, overwrite } = overridesOf(validate(harness, fields.harness, ["harness"]), headers);
  const defaults = overwrite ? { app_name: DEFAULT_ID, user_id: DEFAULT_ID, session_id: DEFAULT_ID } : {};
  const given = validate(SseBody, { ...defaults, ...fields }, []);
  return {
    prompt: given.new_message,
    user: given.user_id,
    session: given.session_id,
    maxLlmCalls: given.max_llm_calls,
    invocationId: given.invocation_id,
    streaming: overwrite || given.streaming,
    overrides,
    overwrite,
  };
}

function overridesOf(sent: z.infer<typeof harness>, headers: Headers): Pick<Invocation, "overrides" | "overwrite"> {
  const key = headers.get("x-model-api-key");
  const overrides = key ? { ...sent, model_api_key: key } : sent;
  const fields = Object.keys(overrides ?? {});
  for (const field of fields.filter((field) => UNSUPPORTED.test(field))) {
    console.warn(`Ignored harness.${field}: this server does not have that feature.`);
  }
  return { overrides: overrides ?? {}, overwrite: Boolean(overrides) && fields.join() !== "mcp_servers" };
}

/** Refuses a body in the form that FastAPI's clients expect. */
function validate<T>(shape: z.ZodType<T>, value: unknown, root: string[]): T {
  const parsed = shape.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const detail = parsed.error.issues.map((issue) => {
    const loc = [...root, ...issue.path];
    const mayHoldKey =
      loc.some((step) => /^(mcp_servers|model_api_\w+)$/.test(String(step))) || loc.at(-1) === "harness";
    const inList = issue.path.indexOf("mcp_servers") + 1;
    // The place of a fault in an MCP server starts at its position in the list.
    const shown = inList > 0 && inList < issue.path.length ? issue.path.slice(inList) : loc;
    return { type: typeOf(issue), loc: shown, msg: issue.message, input: mayHoldKey ? undefined : issue.input };
  });
  throw refusal(422, { detail });
}

function typeOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return "extra_forbidden";
  if (issue.code !== "invalid_type") return "value_error";
  if (issue.input === undefined) return "missing";
  const pythonNames: Record<string, string> = { number: "int", boolean: "bool", array: "list", object: "dict" };
  return `${pythonNames[issue.expected] ?? issue.expected}_type`;
}
