import {
  type LanguageModel,
  type ModelMessage,
  type StepResult,
  type ToolSet,
  generateText,
  stepCountIs,
  streamText,
} from "ai";

export type Step = StepResult<ToolSet>;

export interface Listener {
  /** A piece of text, as the model writes it. */
  onDelta(text: string, thought: boolean): void;
  /** One call of the model, with the results of the tools that it used. */
  onStep(step: Step): void;
}

export interface Task {
  model: LanguageModel;
  system?: string;
  messages: ModelMessage[];
  tools: ToolSet;
  maxLlmCalls: number;
  streaming?: boolean;
  signal: AbortSignal;
}

/** Lets the model use tools until it answers. Anything short of an answer is thrown. */
export async function converse(task: Task, listener?: Listener): Promise<{ output: string; messages: ModelMessage[] }> {
  const { model, system, messages, tools, maxLlmCalls, signal } = task;
  const options = {
    ...{ model, system, messages, tools },
    stopWhen: stepCountIs(maxLlmCalls),
    abortSignal: signal,
    onStepFinish: listener?.onStep,
  };
  const steps = task.streaming ? await stream(options, listener) : (await generateText(options)).steps;
  signal.throwIfAborted();
  const last = steps.at(-1);
  if (last?.toolCalls.length && steps.length >= maxLlmCalls) {
    throw new Error(`The model had not answered when it reached max_llm_calls (${maxLlmCalls}).`);
  }
  if (last?.finishReason === "length") throw new Error("The model's answer was cut off at its limit of tokens.");
  const output = steps.findLast(({ text }) => text.trim())?.text;
  if (!last || !output || last.toolCalls.length > 0 || ["error", "content-filter"].includes(last.finishReason)) {
    throw new Error(`The model stopped without an answer (${last?.finishReason}).`);
  }
  return { output, messages: last.response.messages };
}

async function stream(options: Parameters<typeof streamText<ToolSet>>[0], listener?: Listener): Promise<Step[]> {
  // By default the library logs an error with the whole request.
  const result = streamText({ ...options, onError: () => undefined });
  for await (const part of result.fullStream) {
    if (part.type === "error") throw part.error instanceof Error ? part.error : new Error(JSON.stringify(part.error));
    if (part.type === "text-delta" || part.type === "reasoning-delta") {
      listener?.onDelta(part.text, part.type === "reasoning-delta");
    }
  }
  return result.steps;
}
