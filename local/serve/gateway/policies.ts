import {
  type Context,
  type EntityJson,
  type PartialAuthorizationCall,
  type TypeAndId,
  isAuthorized,
  isAuthorizedPartial,
} from "@cedar-policy/cedar-wasm/nodejs";
import { TYPES } from "../../resources/types";
import type { GatewayTool } from "../targets/kind";
import { claimText, iamArnOf } from "./caller";
import { cedarInput } from "./cedar-input";
import { type Exchange, failure } from "./exchange";
import { keyOf } from "./resources";
import { requireGrant } from "./role";
import { searchTool } from "./search";
import type { Stage } from "./stages";

type Question = PartialAuthorizationCall & Record<"principal" | "action" | "resource", TypeAndId>;

const action = (id: string): TypeAndId => ({ type: "AgentCore::Action", id });

/** Hides the tools that a caller can never call, and refuses the calls that no policy allows. */
export const enforcePolicies: Stage = async (exchange, next) => {
  const { plane, gateway, message } = exchange;
  const { arn, mode } = gateway.state.policyEngineConfiguration as { arn: string; mode: string };
  requireGrant(plane.store, gateway, "bedrock-agentcore:AuthorizeAction", arn);
  const ask = questioner(exchange, arn);
  const isEnforced = mode === "ENFORCE";

  const tool = message.method === "tools/call" ? (await exchange.tools()).get(String(message.params?.name)) : undefined;
  if (tool && tool !== searchTool) {
    const reason = refusalOf(ask(tool, cedarInput(message.params?.arguments ?? {}, tool.definition.inputSchema)));
    if (!reason) return next(exchange);
    const outcome = `${tool.definition.name} ${isEnforced ? "is" : "would be"} denied: ${reason}`;
    if (isEnforced) {
      plane.emit({ type: "refusal", gateway: keyOf(gateway), status: 200, reason: outcome });
      const text = `Tool Execution Denied: Tool call not allowed due to policy enforcement [${reason}]`;
      return failure(message.id, -32002, text);
    }
    plane.emit({ type: "warning", message: `Gateway "${keyOf(gateway)}": ${outcome}` });
  }
  if (!isEnforced) return next(exchange);

  const mayCall = (candidate: GatewayTool): boolean => {
    if (candidate === searchTool) return true;
    const answer = isAuthorizedPartial(ask(candidate, { __extn: { fn: "unknown", arg: "input" } }));
    return answer.type === "residuals" && answer.response.decision !== "deny";
  };
  return next({
    ...exchange,
    tools: async () => new Map([...(await exchange.tools())].filter(([, it]) => mayCall(it))),
  });
};

function refusalOf(question: Question): string | undefined {
  const answer = isAuthorized(question);
  if (answer.type === "failure") return `The request cannot be evaluated: ${answer.errors[0]?.message}`;
  const { decision, diagnostics } = answer.response;
  if (decision === "allow") return undefined;
  if (diagnostics.reason.length === 0) return "No policy applies to the request (denied by default).";
  return `Policy evaluation denied due to ${diagnostics.reason.sort().join(", ")}`;
}

function questioner(exchange: Exchange, engineArn: string): (tool: GatewayTool, input: Context[string]) => Question {
  const stored = exchange.plane.store.where<{ definition: { cedar: { statement: string } } }>(
    TYPES.cedarPolicy,
    "policyEngineId",
    engineArn.slice(engineArn.lastIndexOf("/") + 1),
  );
  const staticPolicies = Object.fromEntries(stored.map(({ id, state }) => [id, state.definition.cedar.statement]));
  const principal = principalOf(exchange);
  const system = { now: { __extn: { fn: "datetime", arg: new Date().toISOString() } } };
  return ({ definition: { name } }, input) => {
    const groups = [name.split("___")[0] as string, "CallTool", "Mcp"];
    return {
      principal: principal.uid,
      action: action(name),
      resource: { type: "AgentCore::Gateway", id: exchange.gateway.state.gatewayArn },
      context: { input, system },
      policies: { staticPolicies },
      entities: [principal, { uid: action(name), attrs: {}, parents: groups.map(action) }],
    };
  };
}

function principalOf(exchange: Exchange): EntityJson & { uid: TypeAndId } {
  const entity = (type: string, id: string, tags = {}): ReturnType<typeof principalOf> => ({
    uid: { type: `AgentCore::${type}`, id },
    attrs: { id },
    parents: [],
    tags,
  });
  const { caller } = exchange;
  if (caller.kind === "jwt") {
    const tags = Object.entries(caller.claims).map(([name, claim]) => [name, claimText(claim)]);
    return entity("OAuthUser", claimText(caller.claims.sub) ?? "", Object.fromEntries(tags));
  }
  const arn = iamArnOf(exchange)?.replace(/:iam::(\d+):role\/(.*\/)?/, ":sts::$1:assumed-role/");
  return arn ? entity("IamEntity", arn) : entity("UnauthenticatedUser", "");
}
