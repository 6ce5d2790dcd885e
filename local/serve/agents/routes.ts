import { randomUUID } from "node:crypto";
import http from "node:http";
import querystring from "node:querystring";
import { authorize } from "../auth";
import { protectedResource } from "../auth/challenge";
import { messageOf, NotSimulated } from "../errors";
import { awsError, type HttpRequest, notOne, problem, type Reply, type Route } from "../http";
import type { Plane } from "../plane";
import { allRuntimes, contractOf, type Runtime, runtimesCalled, versionAt } from "./resources";

const MAX_BYTES = 100 * 2 ** 20;
const METADATA_PATH = "/.well-known/oauth-protected-resource";
const SESSION = "x-amzn-bedrock-agentcore-runtime-session-id";
const MIN_SESSION_LENGTH = 33;
const MAX_SESSION_LENGTH = 256;

/** What AWS passes on without being asked to. */
const REQUEST_HEADERS = [
  "accept",
  "baggage",
  "content-type",
  "mcp-protocol-version",
  "mcp-session-id",
  "traceparent",
  "tracestate",
];
const RESPONSE_HEADERS = ["content-encoding", "content-type", "mcp-protocol-version", "mcp-session-id"];

export const agentRoutes: Route[] = [
  { path: /^\/agents\/([^/]+)(?:\/invocations)?(\/.*)?$/, maxBytes: MAX_BYTES, answer: answerAgent },
  { path: /^\/runtimes\/([^/]+)\/invocations(\/|\/\.well-known\/.*)?$/, maxBytes: MAX_BYTES, answer: answerAgent },
];

/** The place on this server of an AWS invocation URL, if its agent is in the store. A gateway's target calls it there. */
export function localAgentUrl({ store, origin }: Plane, url: URL): URL | undefined {
  const [, arn = ""] = /^\/runtimes\/([^/]+)\/invocations$/.exec(url.pathname) ?? [];
  const isOurs =
    url.hostname.startsWith("bedrock-agentcore.") && runtimesCalled(store, querystring.unescape(arn)).length > 0;
  return isOurs ? new URL(url.pathname + url.search, origin) : undefined;
}

async function answerAgent(plane: Plane, request: HttpRequest, segment: string, rest = ""): Promise<Reply> {
  const wanted = querystring.unescape(segment);
  const found = runtimesCalled(plane.store, wanted);
  const [runtime] = found;
  if (!runtime || found.length > 1) {
    return awsError(404, "ResourceNotFoundException", notOne("agent", wanted, found, allRuntimes(plane.store)));
  }
  const { origin, pathname } = request.url;
  const base = origin + pathname.slice(0, pathname.length - rest.length);
  const rules = runtime.state.authorizerConfiguration?.customJwtAuthorizer;
  if (rules && rest === METADATA_PATH) return { status: 200, body: protectedResource(base, rules) };

  const refusal = await refusalOf(plane, request, runtime, base + METADATA_PATH);
  if (refusal) return refusal;
  const session = String(request.headers[SESSION] ?? randomUUID());
  if (session.length < MIN_SESSION_LENGTH || session.length > MAX_SESSION_LENGTH) {
    return awsError(
      400,
      "ValidationException",
      `A session id must have ${MIN_SESSION_LENGTH} to ${MAX_SESSION_LENGTH} characters.`,
    );
  }
  try {
    const path = rest.length > 1 ? rest : contractOf(runtime).path;
    const started = performance.now();
    const reply = await forward(plane, request, runtime, path, session);
    const milliseconds = performance.now() - started;
    plane.emit({ type: "invocation", agent: runtime.name, path, milliseconds, status: reply.status });
    return reply;
  } catch (error) {
    plane.emit({ type: "warning", message: `${runtime.name}: ${messageOf(error)}` });
    return error instanceof NotSimulated
      ? problem(501, error.message)
      : awsError(424, "RuntimeClientError", messageOf(error));
  }
}

async function refusalOf(
  plane: Plane,
  request: HttpRequest,
  runtime: Runtime,
  metadataUrl: string,
): Promise<Reply | undefined> {
  const { agentRuntimeArn: arn, agentRuntimeVersion: latest, authorizerConfiguration } = runtime.state;
  const verdict = await authorize(plane, request, {
    arn,
    action: "bedrock-agentcore:InvokeAgentRuntime",
    authorizerType: authorizerConfiguration?.customJwtAuthorizer ? "CUSTOM_JWT" : "AWS_IAM",
    authorizerConfiguration,
    metadataUrl,
  });
  if ("status" in verdict) {
    plane.emit({ type: "warning", message: `${runtime.name} refused a request: ${verdict.reason}` });
    return awsError(verdict.status, "AccessDeniedException", verdict.message, verdict.headers);
  }
  const qualifier = request.url.searchParams.get("qualifier") ?? "DEFAULT";
  const version = versionAt(plane.store, runtime, qualifier);
  if (version === latest) return undefined;
  if (version === undefined)
    return awsError(404, "ResourceNotFoundException", `The agent has no endpoint "${qualifier}".`);
  return problem(
    501,
    `"${qualifier}" is pinned to version ${version}, and the local cloud runs only the latest, ${latest}.`,
  );
}

async function forward(
  plane: Plane,
  request: HttpRequest,
  runtime: Runtime,
  path: string,
  session: string,
): Promise<Reply> {
  const origin = await plane.agents.originOf(plane, runtime);
  const allowed = runtime.state.requestHeaderConfiguration?.requestHeaderAllowlists ?? [];
  const headers = { ...pick(request.headers, [...REQUEST_HEADERS, ...allowed]), [SESSION]: session };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    http
      .request(origin, { path, method: request.method, headers, agent: false }, resolve)
      .on("error", reject)
      .end(request.body);
  });
  const status = response.statusCode ?? 500;
  // AWS hides an HTTP agent's error from its caller. Under /agents/ the developer sees it as it is.
  if (status >= 400 && path === "/invocations" && request.url.pathname.startsWith("/runtimes/")) {
    response.resume();
    throw new Error(`Received error (${status}) from runtime. Its logs may say why.`);
  }
  return { status, headers: { ...pick(response.headers, RESPONSE_HEADERS), [SESSION]: session }, body: response };
}

function pick(headers: http.IncomingHttpHeaders, names: string[]): Record<string, string> {
  const wanted = new Set(names.map((name) => name.toLowerCase()));
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (wanted.has(name) ? [[name, String(value)]] : [])),
  );
}
