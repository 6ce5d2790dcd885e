import { ErrorCode, JSONRPCRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../errors";
import type { Reply } from "../http";
import { HIDDEN_CAUSE, isShown } from "./call";
import { type Exchange, failure } from "./exchange";
import { keyOf } from "./resources";
import { requireGrant } from "./role";
import type { Stage } from "./stages";

interface Changes {
  transformedGatewayRequest?: { body?: unknown };
  transformedGatewayResponse?: { statusCode?: number; body?: unknown };
}

class InterceptorFailure extends Error {}

/** If an interceptor fails, so does the request: what it would have checked or hidden does not pass. */
export const intercept: Stage = async (exchange, next) => {
  const { plane, gateway, message } = exchange;
  if (!gateway.state.interceptorConfigurations) return next(exchange);
  try {
    const before = await invoke(exchange, "REQUEST");
    const body = before.transformedGatewayRequest?.body;
    const changed = body === undefined ? exchange : { ...exchange, message: requestIn(body) };
    const reply = before.transformedGatewayResponse ? changedReply({ status: 200 }, before) : await next(changed);
    return changedReply(reply, await invoke(changed, "RESPONSE", reply));
  } catch (error) {
    if (!(error instanceof InterceptorFailure)) throw error;
    plane.emit({ type: "warning", message: `Gateway "${keyOf(gateway)}": ${error.message}` });
    return failure(
      message.id,
      ErrorCode.InternalError,
      isShown(gateway, error.cause) ? error.message : HIDDEN_CAUSE,
      500,
    );
  }
};

function requestIn(body: unknown): Exchange["message"] {
  const request = JSONRPCRequestSchema.safeParse(body).data;
  if (!request) throw new InterceptorFailure("The REQUEST interceptor's body is not a JSON-RPC request.");
  return request;
}

function changedReply(reply: Reply, { transformedGatewayResponse: response }: Changes): Reply {
  return response ? { ...reply, status: response.statusCode ?? reply.status, body: response.body } : reply;
}

async function invoke({ plane, gateway, request, message }: Exchange, point: string, reply?: Reply): Promise<Changes> {
  const configuration = gateway.state.interceptorConfigurations?.find((it) => it.interceptionPoints.includes(point));
  if (!configuration) return {};
  const { arn } = configuration.interceptor.lambda;
  const headers = configuration.inputConfiguration?.passRequestHeaders ? request.headers : undefined;
  const mcp = {
    rawGatewayRequest: { body: request.body.toString() },
    gatewayRequest: { path: "/mcp", httpMethod: request.method, headers, body: message },
    gatewayResponse: reply && { statusCode: reply.status, headers: reply.headers ?? {}, body: reply.body },
  };
  try {
    requireGrant(plane.store, gateway, "lambda:InvokeFunction", arn);
    const payload = await plane.functions.invoke(plane, arn, { interceptorInputVersion: "1.0", mcp });
    const answer = JSON.parse(payload) as { interceptorOutputVersion?: string; mcp?: Changes } | null;
    if (answer?.interceptorOutputVersion !== "1.0" || !answer.mcp) {
      throw new Error('it must return { interceptorOutputVersion: "1.0", mcp: { … } }.');
    }
    const status = answer.mcp.transformedGatewayResponse?.statusCode ?? 200;
    if (!Number.isInteger(status) || status < 200 || status > 599)
      throw new Error("its statusCode is not one of HTTP's.");
    return answer.mcp;
  } catch (cause) {
    throw new InterceptorFailure(`The ${point} interceptor failed: ${messageOf(cause)}`, { cause });
  }
}
