import { Agent, request } from "undici";
import * as z from "zod";
import { mask } from "../errors";
import { INTERNET } from "../network";
import { readUpTo } from "../network/body";
import type { Call } from "../tools/call";

export interface ServiceRequest {
  url: string | URL;
  headers: Record<string, string>;
  /** JSON to post. Without it, the request is a GET. */
  body?: string;
}

const MAX_REPLY_BYTES = 100_000_000;
const MAX_QUOTED_CHARACTERS = 500;

/** The services report some failures with status 200, in one of these forms. */
const Failure = z.union([
  z.object({ ResponseMetadata: z.object({ Error: z.looseObject({}) }) }).transform((reply) => reply.ResponseMetadata),
  z.object({ error: z.union([z.looseObject({}), z.string().min(1)]), status: z.never().optional() }),
]);

export const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

/** Resolves to the body of a successful reply. Redirects are not followed, so a key goes to one address only. */
export async function requestText(call: Call, { url, headers, body }: ServiceRequest): Promise<string> {
  // The call's deadline is the only limit: undici's own would end a long sandbox run after five minutes.
  const dispatcher = new Agent({ connect: (call.network ?? INTERNET).connect, headersTimeout: 0, bodyTimeout: 0 });
  try {
    const response = await request(url, {
      method: body === undefined ? "GET" : "POST",
      headers: { "content-type": "application/json", ...headers },
      body,
      signal: call.signal,
      dispatcher,
    });
    const { bytes, truncated } = await readUpTo(response.body, MAX_REPLY_BYTES);
    if (truncated) throw new Error("The service's reply is larger than 100 MB.");
    // A key that was looked up is in no setting, so it is masked here in case the service repeats it.
    const text = mask(bytes.toString(), [headers.authorization?.replace("Bearer ", ""), headers["x-api-key"]]);
    if (response.statusCode < 300) return text;
    throw new Error(`The service answered HTTP ${response.statusCode}: ${text.slice(0, MAX_QUOTED_CHARACTERS)}`);
  } finally {
    await dispatcher.destroy();
  }
}

export async function requestJson<T>(call: Call, serviceRequest: ServiceRequest, shape: z.ZodType<T>): Promise<T> {
  return parseReply(await requestText(call, serviceRequest), shape);
}

/** Reads JSON that a service sent. A reply of another shape is described, never quoted: it may hold a key. */
export function parseReply<T>(text: string, shape: z.ZodType<T>): T {
  let reply: unknown;
  try {
    reply = JSON.parse(text);
  } catch {
    throw new Error("The service's reply is malformed: it is not JSON.");
  }
  const failure = Failure.safeParse(reply);
  if (failure.success) throw refusal(failure.data);
  const parsed = shape.safeParse(reply);
  if (parsed.success) return parsed.data;
  throw new Error(`The service's reply is malformed: ${z.prettifyError(parsed.error).slice(0, MAX_QUOTED_CHARACTERS)}`);
}

export function refusal(details: unknown): Error {
  return new Error(`The service reported an error: ${JSON.stringify(details).slice(0, MAX_QUOTED_CHARACTERS)}`);
}
