import type { AgentSpec } from "../agents";
import type { GatewaySpec } from "../gateways";
import { quote } from "../suggest";
import { GATEWAY, action, cedar } from "./cedar";
import type { AccessSpec } from "./index";
import type { PolicySpec } from "./rule";
import { ALL_TOOLS } from "./schema";

const UNKNOWN = { __extn: { fn: "unknown", arg: "unknown" } };

/** Warns of each agent that its gateway's rules refuse every tool, whatever it sends. */
export function warnOfAgentsWithoutTools(agents: AgentSpec[]): void {
  for (const agent of agents) {
    const gateway = agent.gateway && "key" in agent.gateway ? agent.gateway : undefined;
    if (gateway?.access?.mode !== "ENFORCE" || mayCallAny(agent, gateway, gateway.access)) continue;
    const fix = gateway.authorizer.type === "AWS_IAM" ? `a rule with agents: [${agent.key}]` : "a rule that allows one";
    agent.site.at("gateway").warn(`the policies of ${quote(gateway.key)} leave this agent no tool. Add ${fix}.`);
  }
}

/** Only a role that the user named can be among `roles`. */
function mayBeAmong({ key, role }: AgentSpec, callers: PolicySpec["callers"]): boolean {
  if (!callers || callers.agents.includes(key)) return true;
  const own = "arn" in role ? role.arn : role.name;
  const isOwn = (arn: unknown): boolean =>
    typeof arn !== "string" || typeof own !== "string" || arn === own || arn.endsWith(`/${own}`);
  return own !== undefined && callers.roles.some(isOwn);
}

function mayCallAny(agent: AgentSpec, { tools }: GatewaySpec, { policies }: AccessSpec): boolean {
  const forbids = policies.filter(({ policy }) => policy.effect === "forbid").map(({ policy }) => policy);
  const permits = policies.filter(({ policy, callers }) => policy.effect === "permit" && mayBeAmong(agent, callers));
  return permits.some(({ policy, actions }) =>
    actions.some((id) => {
      const groups = [...tools.map(({ name }) => name).filter((name) => id.startsWith(`${name}___`)), ...ALL_TOOLS];
      const answer = cedar().isAuthorizedPartial({
        principal: null,
        action: action(id),
        resource: { type: GATEWAY, id: "" },
        context: { input: UNKNOWN, system: UNKNOWN },
        policies: { staticPolicies: { ...[policy, ...forbids] } as Record<number, typeof policy> },
        entities: [{ uid: action(id), attrs: {}, parents: groups.map(action) }],
      });
      return answer.type === "failure" || answer.response.decision !== "deny";
    }),
  );
}
