import type { AgentSpec } from "../agents";
import type { Tool } from "../generated/types";
import { Deferred } from "../later";
import type { Reading } from "../reading";
import type { Site } from "../site";
import { quote } from "../suggest";
import { type CredentialsSpec, readCredentials } from "./credentials";
import type { TargetTraits } from "./target";

export interface AgentTarget extends TargetTraits {
  kind: "agent";
  agent: AgentSpec;
  listingMode: NonNullable<Tool["listingMode"]>;
}

export function readAgentTarget(
  { agent: key, listingMode = "DEFAULT" }: Tool & Required<Pick<Tool, "agent">>,
  site: Site,
  reading: Reading,
): AgentTarget | undefined {
  const agent = reading.agents.find(key, site.at("agent"));
  if (!agent) return undefined;
  if (agent.protocol === "MCP") return { kind: "agent", agent, listingMode };
  const speaks = agent.protocol instanceof Deferred ? "has an Output for its protocol" : `speaks ${agent.protocol}`;
  return site
    .at("agent")
    .error(`${quote(key)} ${speaks}, and a gateway calls only MCP servers. Give it protocol: MCP.`);
}

/** An agent takes either signed requests or tokens, so its authorizer settles how the gateway signs in. */
export function readAgentCredentials(
  written: Tool["credentials"],
  { agent }: AgentTarget,
  site: Site,
  reading: Reading,
): CredentialsSpec | undefined {
  const at = site.at("credentials");
  if (!agent.authorizer.jwt) {
    if (written) return at.error(`${quote(agent.key)} takes requests that the gateway's role signs. Remove this.`);
    return { type: "SIGV4", signing: { service: "bedrock-agentcore" } };
  }
  const subject = { key: "an agent that takes JWTs", methods: ["CLIENT_CREDENTIALS"] as const };
  const credentials = written ? readCredentials(written, subject, at, reading) : undefined;
  if (written && credentials?.type !== "GATEWAY_IAM_ROLE") return credentials;
  return site.error(
    `needs credentials, because ${quote(agent.key)} takes only JWTs. Name an OAuth2 client of its issuer.`,
  );
}
