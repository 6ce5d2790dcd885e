import type {
  Context,
  EntityJson,
  Expr,
  ResidualResponse,
  PartialAuthorizationCall,
  TypeAndId,
} from "@cedar-policy/cedar-wasm/nodejs";
import { actionsOf, cedar, groupsOf } from "../../cedar";
import { TYPES } from "../../resources/types";
import type { Store } from "../../store";
import { RevisionCache } from "../revision-cache";
import type { GatewayTool } from "../targets/kind";
import { claimText, iamArnOf } from "./caller";
import { cedarInput } from "./cedar-input";
import { type Exchange, failure } from "./exchange";
import { keyOf } from "./resources";
import { requireGrant } from "./role";
import { searchTool } from "./search";
import type { Stage } from "./stages";

type Question = PartialAuthorizationCall & Record<"principal" | "action" | "resource", TypeAndId>;

interface Policy {
  id: string;
  statement: string;
  /** Absent if it applies to every action. */
  actions?: Set<string>;
}

const UNKNOWN = { __extn: { fn: "unknown", arg: "unknown" } };

const policiesByEngine = new RevisionCache<Policy[]>();
/** By gateway and caller, whether each tool is listed. Every page of a listing asks about every tool. */
const listings = new RevisionCache<Map<string, boolean>>();

const action = (id: string): TypeAndId => ({ type: "AgentCore::Action", id });

/** Hides the tools that a caller can never call, and refuses the calls that no policy allows. */
export const enforcePolicies: Stage = async (exchange, next) => {
  const { plane, gateway, message } = exchange;
  const engine = gateway.state.policyEngineConfiguration;
  // With authorizers turned off there is no caller to judge.
  if (!engine || !plane.enforcesAuth) return next(exchange);
  requireGrant(plane.store, gateway, "bedrock-agentcore:AuthorizeAction", engine.arn);
  const policies = policiesByEngine.get(plane.store, engine.arn, () => readPolicies(plane.store, engine.arn));
  const isEnforced = engine.mode === "ENFORCE";

  const tool = message.method === "tools/call" ? (await exchange.tools()).get(String(message.params?.name)) : undefined;
  if (!tool || tool === searchTool) return next(isEnforced ? withPermittedTools(exchange, policies) : exchange);
  const { name, inputSchema } = tool.definition;
  const context = {
    input: cedarInput(message.params?.arguments ?? {}, inputSchema),
    system: { now: { __extn: { fn: "datetime", arg: new Date().toISOString() } } },
  };
  const reason = refusalOf(questionOf(exchange, policies, name, context));
  if (!reason) return next(exchange);
  if (!isEnforced) {
    plane.emit({ type: "warning", message: `Gateway "${keyOf(gateway)}": ${name} would be denied: ${reason}` });
    return next(exchange);
  }
  plane.emit({ type: "refusal", gateway: keyOf(gateway), status: 200, reason: `${name} is denied: ${reason}` });
  return failure(
    message.id,
    -32002,
    `Tool Execution Denied: Tool call not allowed due to policy enforcement [${reason}]`,
  );
};

function withPermittedTools(exchange: Exchange, policies: Policy[]): Exchange {
  const { plane, gateway } = exchange;
  const listed = listings.get(plane.store, JSON.stringify([gateway.id, principalOf(exchange)]), () => new Map());
  const isListed = ([name, tool]: [string, GatewayTool]): boolean => {
    if (tool !== searchTool && !listed.has(name)) {
      const answer = cedar().isAuthorizedPartial(
        questionOf(exchange, policies, name, { input: UNKNOWN, system: UNKNOWN }),
      );
      listed.set(name, answer.type === "residuals" && mayBeAllowed(answer.response));
    }
    return listed.get(name) ?? true;
  };
  return { ...exchange, tools: async () => new Map([...(await exchange.tools())].filter(isListed)) };
}

/** Cedar leaves `<unknown> && false` undecided, since it might be an error, but no arguments can satisfy it. */
function mayBeAllowed({ decision, residuals }: ResidualResponse): boolean {
  const isFalse = (expression: Expr): boolean =>
    "&&" in expression ? Object.values(expression["&&"]).some(isFalse) : "Value" in expression && !expression.Value;
  if (decision) return decision === "allow";
  return Object.values(residuals).some(
    ({ effect, conditions }) =>
      effect === "permit" && !conditions.some(({ kind, body }) => kind === "when" && isFalse(body)),
  );
}

function refusalOf(question: Question): string | undefined {
  const answer = cedar().isAuthorized(question);
  if (answer.type === "failure") return `The request cannot be evaluated: ${answer.errors[0]?.message}`;
  const { decision, diagnostics } = answer.response;
  if (decision === "allow") return undefined;
  if (diagnostics.reason.length === 0) return "No policy applies to the request (denied by default).";
  return `Policy evaluation denied due to ${diagnostics.reason.sort().join(", ")}`;
}

function readPolicies(store: Store, engineArn: string): Policy[] {
  const engineId = engineArn.slice(engineArn.lastIndexOf("/") + 1);
  return store
    .where<{ definition: { cedar: { statement: string } } }>(TYPES.cedarPolicy, "policyEngineId", engineId)
    .map(({ id, state }) => {
      const { statement } = state.definition.cedar;
      const parsed = cedar().policyToJson(statement);
      const actions = parsed.type === "success" ? actionsOf(parsed.json) : undefined;
      return { id, statement, actions: actions && new Set(actions) };
    });
}

function questionOf(exchange: Exchange, policies: Policy[], tool: string, context: Context): Question {
  const principal = principalOf(exchange);
  const groups = groupsOf(tool);
  // Cedar parses all that it is given, for every question.
  const relevant = policies.filter(({ actions }) => !actions || [tool, ...groups].some((id) => actions.has(id)));
  return {
    principal: principal.uid,
    action: action(tool),
    resource: { type: "AgentCore::Gateway", id: exchange.gateway.state.gatewayArn },
    context,
    policies: { staticPolicies: Object.fromEntries(relevant.map(({ id, statement }) => [id, statement])) },
    entities: [principal, { uid: action(tool), attrs: {}, parents: groups.map(action) }],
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
