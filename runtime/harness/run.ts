import { APICallError, type ModelMessage, RetryError } from "ai";
import { DEPLOYMENT_VARIABLES } from "../catalogue";
import { DEFAULT_MAX_LLM_CALLS, HARNESS_SETTINGS } from "../catalogue/harness";
import { mask, messageOf, redact } from "../errors";
import { fileSaver } from "../files";
import { type Call, within } from "../tools/call";
import type { Deployment } from "./deployment";
import { type Listener, converse } from "./loop";
import { modelFor } from "./model";
import type { Invocation } from "./requests";
import { describeSkills, skillTools } from "./skills/tools";
import { builtinTools } from "./tools/builtins";
import { remoteTools } from "./tools/remote";

interface Artifact {
  name: string;
  url: string;
  mime_type: string;
  size: number;
  source: "tool";
  version: 0;
}

export interface Outcome {
  output: string;
  error: string | null;
  artifacts: Artifact[];
}

/** AgentCore ends a request after 15 minutes. */
const MAX_RUN_MS = 890_000;
/** Kept back from tools, for the model to say what they got done. */
const ANSWER_MS = 45_000;
const MAX_ERROR_CHARACTERS = 2000;

/** Answers one request. A failure is part of the outcome, and leaves the session as it was. */
export async function run(
  deployment: Deployment,
  invocation: Invocation,
  callerSignal: AbortSignal,
  listener?: Listener,
): Promise<Outcome> {
  const { settings, outbound, sessions } = deployment;
  const { user, session, overrides } = invocation;
  const artifacts: Artifact[] = [];
  const ended = new AbortController();
  const call = within(
    {
      ...{ settings, user, session, network: outbound.network },
      agent: settings[HARNESS_SETTINGS.name] ?? "",
      signal: AbortSignal.any([callerSignal, ended.signal]),
      async saveFile(file, signal) {
        const url = await fileSaver(settings)(file, signal);
        const name = `file_${artifacts.length + 1}.${file.extension}`;
        artifacts.push({ name, url, mime_type: file.mediaType, size: file.bytes.length, source: "tool", version: 0 });
        return url;
      },
    },
    MAX_RUN_MS,
  );
  const callerKeys = [overrides.model_api_key, ...(overrides.mcp_servers ?? []).map(({ api_key }) => api_key ?? "")];
  const conceal = (text: string): string => mask(redact(text, settings), callerKeys).slice(0, MAX_ERROR_CHARACTERS);
  try {
    const { output } = await sessions.takeTurn(call, (history) =>
      answer(deployment, invocation, { call, history, conceal }, listener),
    );
    return { output, error: null, artifacts };
  } catch (cause) {
    const error = conceal(describeFailure(call.signal.aborted ? call.signal.reason : cause));
    console.error(`A run failed: ${error}`);
    return { output: "", error, artifacts };
  } finally {
    ended.abort();
  }
}

async function answer(
  deployment: Deployment,
  { prompt, overrides, maxLlmCalls, streaming }: Invocation,
  { call, history, conceal }: { call: Call; history: ModelMessage[]; conceal: (text: string) => string },
  listener?: Listener,
): Promise<{ prompt: string; output: string; messages: ModelMessage[] }> {
  const { settings } = deployment;
  const [model, skills, remote] = await Promise.all([
    modelFor(deployment, overrides),
    deployment.skills.load([settings[HARNESS_SETTINGS.skills], overrides.skills].join(), call),
    remoteTools(deployment, overrides, call, conceal),
  ]);
  const names = [settings[DEPLOYMENT_VARIABLES.tools], overrides.tools].join();
  const builtins = builtinTools(names, { ...call, deadline: call.deadline - ANSWER_MS });
  const instructions = [overrides.system_prompt ?? settings[HARNESS_SETTINGS.systemPrompt], describeSkills(skills)];
  const ownLimit = Number(settings[HARNESS_SETTINGS.maxLlmCalls] ?? DEFAULT_MAX_LLM_CALLS);
  const askedLimit = maxLlmCalls ?? overrides.max_llm_calls ?? ownLimit;
  const reply = await converse(
    {
      model,
      system: instructions.filter(Boolean).join("\n\n") || undefined,
      messages: [...history, { role: "user", content: prompt }],
      tools: { ...builtins, ...remote, ...skillTools(skills) },
      // An end user may lower the deployment's limit, but not lift it.
      maxLlmCalls: settings[HARNESS_SETTINGS.sharedOAuth] ? Math.min(askedLimit, ownLimit) : askedLimit,
      streaming,
      signal: call.signal,
    },
    listener,
  );
  return { prompt, ...reply };
}

function describeFailure(error: unknown): string {
  if (RetryError.isInstance(error)) return describeFailure(error.lastError);
  if (!APICallError.isInstance(error)) return messageOf(error);
  return `The call of the model failed${error.statusCode ? ` (HTTP ${error.statusCode})` : ""}: ${error.message}`;
}
