import { randomUUID } from "node:crypto";
import type { Listener, Step } from "./loop";
import type { Invocation } from "./requests";

const AUTHOR = "harness_agent";

/** Reports a run as the events of Google's Agent Development Kit, which clients of `/run_sse` read. */
export function eventWriter(invocation: Invocation, send: (event: object) => void): Listener {
  const invocationId = invocation.invocationId ?? `e-${randomUUID()}`;
  const emit = (role: "model" | "user", parts: object[], more?: object): void => {
    if (parts.length === 0) return;
    const actions = { stateDelta: {}, artifactDelta: {} };
    const timestamp = Date.now() / 1000;
    send({ id: randomUUID(), invocationId, author: AUTHOR, timestamp, content: { role, parts }, actions, ...more });
  };
  return {
    onDelta: (text, thought) => emit("model", [thought ? { text, thought } : { text }], { partial: true }),
    onStep({ content, usage }) {
      const usageMetadata = {
        promptTokenCount: usage.inputTokens,
        candidatesTokenCount: usage.outputTokens,
        totalTokenCount: usage.totalTokens,
      };
      emit("model", content.flatMap(modelParts), { usageMetadata });
      emit("user", content.flatMap(toolParts));
    },
  };
}

type Part = Step["content"][number];

function modelParts(part: Part): object[] {
  if (part.type === "text") return [{ text: part.text }];
  if (part.type === "reasoning") return [{ text: part.text, thought: true }];
  if (part.type !== "tool-call") return [];
  return [{ functionCall: { id: part.toolCallId, name: part.toolName, args: part.input } }];
}

function toolParts(part: Part): object[] {
  if (part.type !== "tool-result" && part.type !== "tool-error") return [];
  const response =
    part.type === "tool-result"
      ? part.output
      : { error: part.error instanceof Error ? part.error.message : part.error };
  return [{ functionResponse: { id: part.toolCallId, name: part.toolName, response } }];
}
