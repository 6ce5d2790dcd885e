import { addAbortListener } from "node:events";
import { Agent, request } from "undici";
import * as z from "zod";
import { mask, messageOf } from "../errors";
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
const MAX_MESSAGE_CHARACTERS = 1000;

/** The services report some failures with status 200, in one of these forms. */
const Failure = z.union([
  z.object({ ResponseMetadata: z.object({ Error: z.looseObject({}) }) }).transform((reply) => reply.ResponseMetadata),
  z.object({ error: z.union([z.looseObject({}), z.string().min(1)]), status: z.never().optional() }),
]);

export const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

/** Resolves to what `read` makes of a successful reply. Redirects are not followed, so a key goes to one address only. */
export async function requestText<T>(
  call: Call,
  { url, headers, body }: ServiceRequest,
  read: (text: string) => T,
): Promise<T> {
  // The call's deadline is the only limit: undici's own would end a long sandbox run after five minutes.
  const dispatcher = new Agent({ connect: (call.network ?? INTERNET).connect, headersTimeout: 0, bodyTimeout: 0 });
  // A request's own signal has no effect while it is connecting.
  const listener = addAbortListener(call.signal, () => void dispatcher.destroy(call.signal.reason));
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
    if (response.statusCode >= 300) throw new Error(`The service answered HTTP ${response.statusCode}: ${bytes}`);
    return read(bytes.toString());
  } catch (error) {
    // A key that was looked up is in no setting, and a service may repeat it.
    const keys = [headers.authorization?.replace("Bearer ", ""), headers["x-api-key"]];
    // eslint-disable-next-line preserve-caught-error -- The cause is not masked.
    throw new Error(mask(messageOf(error), keys).slice(0, MAX_MESSAGE_CHARACTERS));
  } finally {
    listener[Symbol.dispose]();
    await dispatcher.destroy();
  }
}

export function requestJson<T>(call: Call, serviceRequest: ServiceRequest, shape: z.ZodType<T>): Promise<T> {
  return requestText(call, serviceRequest, (text) => parseReply(text, shape));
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
  throw new Error(`The service's reply is malformed: ${z.prettifyError(parsed.error)}`);
}

export function refusal(details: unknown): Error {
  return new Error(`The service reported an error: ${JSON.stringify(details)}`);
}
