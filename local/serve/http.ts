import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { Readable, pipeline } from "node:stream";
import type { Plane } from "./plane";

/** The most that a gateway or a Lambda function takes or returns. */
export const MAX_PAYLOAD_BYTES: number = 6 * 1024 * 1024;

export interface HttpRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is a buffer or a stream. */
  body?: unknown;
}

export interface Route {
  path: RegExp;
  /** The largest body that it takes, if not `MAX_PAYLOAD_BYTES`. */
  maxBytes?: number;
  /** `parts` are the groups of `path`. */
  answer(plane: Plane, request: HttpRequest, ...parts: string[]): Reply | Promise<Reply>;
}

const LOOPBACK = /^(https?:\/\/)?(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const isLoopback = ({ host }: URL): boolean => LOOPBACK.test(host);

/** Any web page can send requests to loopback, directly or by rebinding its own name; these headers give it away. */
export function isFromThisMachine({ host = "", origin }: IncomingHttpHeaders): boolean {
  return LOOPBACK.test(host) && (origin === undefined || LOOPBACK.test(origin));
}

/** Resolves to nothing as soon as the body is too large. The rest is drained, so that the client can read the reply. */
export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function send(response: ServerResponse, { status, headers, body }: Reply): void {
  if (body instanceof Readable) {
    response.writeHead(status, headers).flushHeaders();
    // When either side hangs up, the other is closed, and there is nobody left to tell.
    pipeline(body, response, () => {});
    return;
  }
  const text = body === undefined ? "" : Buffer.isBuffer(body) ? body : JSON.stringify(body);
  response.writeHead(status, {
    ...(text && { "content-type": "application/json" }),
    "content-length": Buffer.byteLength(text),
    ...headers,
  });
  response.end(text);
}

export function problem(status: number, message: string): Reply {
  return { status, body: { message } };
}

/** AWS's clients tell errors apart by this header. */
export function awsError(status: number, type: string, message: string, headers?: Reply["headers"]): Reply {
  return { ...problem(status, message), headers: { ...headers, "x-amzn-errortype": type } };
}

/** The message for a name in a URL that means no resource, or several. */
export function notOne(kind: string, wanted: string, found: { name: string }[], all: { name: string }[]): string {
  const names = (found.length > 0 ? found : all).map(({ name }) => name).join(", ");
  const fault = found.length > 0 ? `Several ${kind}s have the key` : `There is no ${kind}`;
  return `${fault} "${wanted}". ${names ? `Use one of: ${names}.` : "None is deployed."}`;
}
