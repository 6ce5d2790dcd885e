import { randomUUID } from "node:crypto";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { messageOf } from "../../local/serve/errors";
import { parseJson } from "../../local/serve/http";
import { Failure } from "../failure";
import { WrongUsage } from "../usage";
import { fetchFor } from "./access";
import type { Endpoint } from "./endpoint";
import { readInput } from "./input";
import { only, withEndpoints } from "./locate";
import { refusal } from "./refusal";
import type { ClientOptions } from "./tools";

export interface InvokeOptions extends ClientOptions {
  session?: string;
}

/** Resolves to the agent's answer as soon as it begins. */
export async function invokeAgent(agent: Endpoint, body: string, session: string = randomUUID()): Promise<Response> {
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "x-amzn-bedrock-agentcore-runtime-session-id": session,
  };
  return (await fetchFor(agent))(agent.url, { method: "POST", headers, body });
}

/** `words` are `[agent] <payload>`. */
export async function invoke(words: string[], options: InvokeOptions): Promise<void> {
  const [given = "", wanted, ...excess] = words.toReversed();
  if (excess.length > 0) throw new WrongUsage("there are too many arguments. Put the prompt in quotes.");
  const body = payloadOf(await readInput(given));
  await withEndpoints("agents", wanted, options, async (endpoints) => {
    const agent = only("agents", endpoints);
    try {
      const response = await invokeAgent(agent, body, options.session);
      if (!response.ok) throw refusal(agent, response.status, await response.text());
      const isJson = response.headers.get("content-type")?.startsWith("application/json");
      const [answer] = await Promise.all([isJson ? response.clone().text() : "", print(response, options.json)]);
      requireHarnessSuccess(answer);
    } catch (error) {
      throw error instanceof Failure ? error : new Failure(`the call to ${agent.key} broke off: ${messageOf(error)}`);
    }
  });
}

/** A harness reports a failed run with status 200. */
function requireHarnessSuccess(answer: string): void {
  const { harness_name: name, error } = (parseJson(answer) ?? {}) as { harness_name?: string; error?: string };
  if (name !== undefined && error) throw new Failure(`the run failed: ${error}`);
}

function payloadOf(text: string): string {
  if (!text.trimStart().startsWith("{")) return JSON.stringify({ prompt: text });
  if (parseJson(text) === undefined) throw new Failure("the payload starts with { but is not JSON. Check its quotes.");
  return text;
}

/** Text prints as it arrives. As JSON, each event of a stream is one line, and any other answer is one value. */
async function print(response: Response, asJson = false): Promise<void> {
  const isStream = response.headers.get("content-type")?.startsWith("text/event-stream");
  if (!response.body || (asJson && !isStream)) return console.log(jsonLine(await response.text()));
  let last = "\n";
  const write = (text: string): void => void process.stdout.write((last = text || last) && text);
  const text = response.body.pipeThrough(new TextDecoderStream());
  let lastEvent: unknown;
  if (isStream) {
    for await (const { data } of text.pipeThrough(new EventSourceParserStream())) {
      lastEvent = parseJson(data);
      // Agents stream their words as JSON strings.
      write(asJson ? `${jsonLine(data)}\n` : typeof lastEvent === "string" ? lastEvent : `${data}\n`);
    }
  } else {
    for await (const chunk of text) write(chunk);
  }
  if (!last.endsWith("\n")) write("\n");
  // A stream's status was sent before the run could fail, so agents end it with the error.
  const { error } = Object(lastEvent) as { error?: unknown };
  if (error && typeof error === "string") throw new Failure(`the run failed: ${error}`);
}

/** JSON stays as it was written, so that large numbers keep their digits. */
function jsonLine(text: string): string {
  return parseJson(text) === undefined ? JSON.stringify(text) : text.replace(/[\r\n]+/g, "");
}
