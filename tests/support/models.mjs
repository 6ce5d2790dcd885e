/**
 * A scripted model. A prompt such as `call get_city_weather {"city":"Wuhan"}` makes it call that tool and answer with
 * the result. `repeat …` calls the tool for ever. Any other prompt is echoed.
 */
function decide(prompt, toolResult) {
  const [, verb, name, input] = /^(call|repeat) (\S+) (.*)$/.exec(prompt) ?? [];
  if (verb === "repeat" || (verb && toolResult === undefined)) return { name, input };
  return { text: toolResult ?? `Heard: ${prompt}` };
}

/** Answers in OpenAI's chat completions, streamed if asked. For `internet()`. */
export function chatModel({ body }, response) {
  const last = body.messages.at(-1);
  const prompt = body.messages.findLast(({ role }) => role === "user").content;
  const { text, name, input } = decide(prompt, last.role === "tool" ? last.content : undefined);
  const call = { index: 0, id: `call_${body.messages.length}`, type: "function", function: { name, arguments: input } };
  const message = name ? { tool_calls: [call] } : { content: text };
  const finish_reason = name ? "tool_calls" : "stop";
  const usage = { prompt_tokens: 3, completion_tokens: 2, total_tokens: 5 };
  if (!body.stream) return { choices: [{ message: { role: "assistant", ...message }, finish_reason }], usage };
  const deltas = name ? [message] : text.split(/(?<= )/).map((content) => ({ content }));
  const chunks = [...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ finish_reason }], usage }];
  response.setHeader("content-type", "text/event-stream");
  return [...chunks.map((chunk) => JSON.stringify(chunk)), "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
}

/** Answers Bedrock's Converse. For `internet()`. */
export function bedrockModel({ body }) {
  const prompt = body.messages.findLast(({ role, content }) => role === "user" && content[0].text).content[0].text;
  const { text, name, input } = decide(prompt, body.messages.at(-1).content[0].toolResult?.content[0].text);
  const part = name ? { toolUse: { toolUseId: "use1", name, input: JSON.parse(input) } } : { text };
  return {
    output: { message: { role: "assistant", content: [part] } },
    stopReason: name ? "tool_use" : "end_turn",
    usage: { inputTokens: 3, outputTokens: 2, totalTokens: 5 },
  };
}

/** The names of the tools in a request to either model. */
export const offered = ({ body }) =>
  body.tools?.map((tool) => tool.function.name) ?? body.toolConfig?.tools.map(({ toolSpec }) => toolSpec.name) ?? [];

/** The texts of one role in a request to the chat model. */
export const said = ({ body }, role) => body.messages.filter((it) => it.role === role).map(({ content }) => content);

/** The body of `/harness/invoke`. */
export const invocation = (prompt, harness, run) => ({
  harness_name: "harness_app",
  prompt,
  harness,
  run_agent_request: { user_id: "demo-user", session_id: "tools-demo", ...run },
});

/** Posts JSON, and gives the status with the reply's fields or, for a stream, its `frames`. */
export async function postJson(url, body, { headers, send = fetch, signal } = {}) {
  const response = await send(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
    signal,
  });
  const { status } = response;
  if (!response.headers.get("content-type").includes("event-stream")) return { status, ...(await response.json()) };
  const frames = (await response.text()).split("\n\n").filter(Boolean);
  return { status, frames: frames.map((frame) => JSON.parse(frame.replace(/^data: /, ""))) };
}
