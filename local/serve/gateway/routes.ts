import querystring from "node:querystring";
import { ErrorCode, JSONRPCMessageSchema, type JSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { authorize } from "../auth";
import { protectedResource } from "../auth/challenge";
import { type HttpRequest, notOne, parseJson, problem, type Reply, type Route } from "../http";
import type { Plane } from "../plane";
import { catalogueOf } from "./catalogue";
import { failure } from "./exchange";
import { allGateways, type Gateway, gatewaysCalled, keyOf } from "./resources";
import { runStages } from "./stages";

type GatewayAnswer = (plane: Plane, request: HttpRequest, gateway: Gateway) => Reply | Promise<Reply>;

const METADATA_PATH = ".well-known/oauth-protected-resource";

export const gatewayRoutes: Route[] = [
  { path: /^\/gateways\/([^/]+)\/mcp$/, answer: withGateway(answerMcp) },
  { path: /^\/gateways\/([^/]+)\/\.well-known\/oauth-protected-resource$/, answer: withGateway(answerMetadata) },
];

function withGateway(answer: GatewayAnswer): Route["answer"] {
  return (plane, request, segment) => {
    const wanted = querystring.unescape(segment);
    const found = gatewaysCalled(plane.store, wanted);
    if (found[0] && found.length === 1) return answer(plane, request, found[0]);
    return problem(404, notOne("gateway", wanted, found, allGateways(plane.store)));
  };
}

function answerMetadata(_plane: Plane, request: HttpRequest, gateway: Gateway): Reply {
  const rules = gateway.state.authorizerConfiguration?.customJwtAuthorizer;
  if (!rules) return problem(404, "This gateway takes no bearer tokens.");
  return { status: 200, body: protectedResource(new URL("../mcp", request.url).href, rules) };
}

async function answerMcp(plane: Plane, request: HttpRequest, gateway: Gateway): Promise<Reply> {
  if (request.method !== "POST") return { status: 405, headers: { allow: "POST" } };
  const json = parseJson(request.body.toString());
  const message = JSONRPCMessageSchema.safeParse(json).data;
  const call: JSONRPCRequest | undefined = message && "method" in message && "id" in message ? message : undefined;

  const verdict = await authorize(plane, request, {
    ...gateway.state,
    arn: gateway.state.gatewayArn,
    action: "bedrock-agentcore:InvokeGateway",
    metadataUrl: new URL(METADATA_PATH, request.url).href,
  });
  if ("status" in verdict) {
    const { status, headers, reason } = verdict;
    plane.emit({ type: "refusal", gateway: keyOf(gateway), status, reason });
    return { ...failure(call?.id ?? null, status === 401 ? -32001 : -32002, verdict.message, status), headers };
  }

  if (json === undefined) return failure(null, ErrorCode.ParseError, "Parse error: the body is not JSON", 400);
  if (!message) return failure(null, ErrorCode.InvalidRequest, "Invalid request: send one JSON-RPC 2.0 message", 400);
  if (!call) return { status: 202 };
  return runStages({
    plane,
    gateway,
    request,
    caller: verdict,
    message: call,
    tools: () => catalogueOf(plane, gateway, call.method === "tools/list" && !call.params?.cursor),
  });
}
