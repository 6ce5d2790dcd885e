import { messageOf } from "../errors";
import { MAX_PAYLOAD_BYTES } from "../http";
import { destinationOf } from "./endpoints";
import { patientFetch } from "./patient-fetch";

/** The longest that a gateway lets a call run. */
export const CALL_TIMEOUT_MS: number = 15 * 60_000;
/** For what a caller does not expect to wait on: a list of tools, a token, an issuer's metadata. */
export const LOOKUP_TIMEOUT_MS = 10_000;

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface OutboundRequest {
  method: string;
  url: URL;
  headers: Headers;
  body?: string;
}

/** Puts a credential on a request that is about to leave. */
export type Attach = (request: OutboundRequest) => void | Promise<void>;

/** Sends a request. Redirects are followed only within the origin, so that credentials never reach another. */
export async function send(request: OutboundRequest, signal: AbortSignal, attach?: Attach): Promise<Response> {
  let next = { ...request, url: destinationOf(request.url) };
  const { origin } = next.url;
  if (next.body && Buffer.byteLength(next.body) > MAX_PAYLOAD_BYTES)
    throw new Error("The request is larger than 6 MB.");

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const attempt = { ...next, url: new URL(next.url), headers: new Headers(next.headers) };
    await attach?.(attempt);
    const response = await patientFetch(attempt.url, { ...attempt, signal, redirect: "manual" }).catch(
      (error: Error) => {
        throw new Error(`${origin} did not answer: ${messageOf(error.cause ?? error) || "the connection failed"}`);
      },
    );
    const location = REDIRECTS.includes(response.status) && response.headers.get("location");
    if (!location) return limited(response, origin);

    await response.body?.cancel();
    const url = destinationOf(new URL(location, next.url));
    if (url.origin !== origin) throw new Error(`${origin} redirects to ${url.origin}, and no call follows it there.`);
    const becomesGet = response.status === 303 || (response.status < 303 && next.method === "POST");
    next = becomesGet ? { method: "GET", url, headers: next.headers } : { ...next, url };
  }
  throw new Error(`${origin} redirects more than ${MAX_REDIRECTS} times.`);
}

function limited(response: Response, origin: string): Response {
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) throw new Error(`The answer of ${origin} is larger than 6 MB.`);
      controller.enqueue(chunk);
    },
  });
  return response.body ? new Response(response.body.pipeThrough(meter), response) : response;
}

/** Sets a query parameter. Spaces become `%20`, since not every server reads `+` as one. */
export function setQuery(url: URL, name: string, values: string[]): void {
  url.searchParams.delete(name);
  for (const value of values) url.searchParams.append(name, value);
  url.search = url.search.replaceAll("+", "%20");
}
