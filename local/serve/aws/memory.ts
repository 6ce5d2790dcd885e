import { randomBytes } from "node:crypto";
import querystring from "node:querystring";
import { TYPES } from "../../resources/types";
import { authorizeIam } from "../auth/sigv4";
import { type HttpRequest, type Reply, awsError, problem } from "../http";
import type { Plane } from "../plane";

interface MemoryEvent {
  actorId: string;
  sessionId: string;
  payload?: unknown[];
}

const PATH = /^\/memories\/([^/]+)\/(?:events|actor\/([^/]+)\/sessions\/([^/]+))$/;
const ACTOR_ID = /^(?=.{1,255}$)[a-zA-Z0-9][\w/-]*(:[\w/-]+)*$/;
const SESSION_ID = /^[a-zA-Z0-9][\w-]{0,99}$/;

/** Each session's events, newest first. They last as long as the server that they were sent to. */
const stored = new WeakMap<Plane["sandbox"], Map<string, MemoryEvent[]>>();

/** CreateEvent and ListEvents of AgentCore Memory. No strategy is run, so there are no long-term records. */
export async function answerMemory(plane: Plane, request: HttpRequest): Promise<Reply> {
  const [, id, actor, session] = PATH.exec(request.url.pathname) ?? [];
  const body = JSON.parse(request.body.toString() || "{}");
  if (!id || request.method !== "POST" || body.filter) {
    return problem(501, "Of a memory's calls, the local cloud answers CreateEvent and ListEvents without a filter.");
  }
  const memoryId = querystring.unescape(id);
  const memory = plane.store.get<{ arn: string }>(TYPES.memory, memoryId);
  if (!memory) return awsError(404, "ResourceNotFoundException", `The local cloud has no memory ${memoryId}.`);
  const action = `bedrock-agentcore:${actor ? "ListEvents" : "CreateEvent"}`;
  const verdict = await authorizeIam(plane, request, { arn: memory.state.arn, action });
  if ("reason" in verdict) return awsError(403, "AccessDeniedException", verdict.reason);

  const actorId: string = actor ? querystring.unescape(actor) : (body.actorId ?? "");
  const sessionId: string = session ? querystring.unescape(session) : (body.sessionId ?? "");
  if (!ACTOR_ID.test(actorId) || !SESSION_ID.test(sessionId)) {
    return awsError(400, "ValidationException", `actorId must match ${ACTOR_ID}, and sessionId ${SESSION_ID}.`);
  }
  const sessions = stored.get(plane.sandbox) ?? new Map<string, MemoryEvent[]>();
  const key = JSON.stringify([memoryId, actorId, sessionId]);
  const events = sessions.get(key) ?? [];
  if (actor) return { status: 200, body: pageOf(events, body) };
  const { eventTimestamp, payload, branch, metadata } = body;
  const eventId = `${Date.now()}#${randomBytes(4).toString("hex")}`;
  const event = { memoryId, actorId, sessionId, eventId, eventTimestamp, payload, branch, metadata };
  stored.set(plane.sandbox, sessions.set(key, [event, ...events]));
  return { status: 201, body: { event } };
}

function pageOf(events: MemoryEvent[], { maxResults = 20, nextToken = "0", includePayloads = true }): object {
  const end = Number(nextToken) + maxResults;
  return {
    events: events.slice(Number(nextToken), end).map((event) => (includePayloads ? event : { ...event, payload: [] })),
    nextToken: end < events.length ? String(end) : undefined,
  };
}
