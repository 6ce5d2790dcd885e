import { type AuthorizerSpec, readAuthorizer } from "../authorizer";
import type { Environment } from "../environment";
import type { GatewaySpec } from "../gateways";
import type { AgentSettings, ExistingGateway } from "../generated/types";
import { type NetworkSpec, readNetwork } from "../network";
import type { Reading, Tags } from "../reading";
import { type RoleSpec, readRole } from "../role";
import type { Site } from "../site";
import { type ArtifactSpec, readArtifact } from "./artifact";

export interface AgentSpec extends Pick<AgentSettings, "description"> {
  /** Empty for an agent that stands alone. */
  key: string;
  site: Site;
  artifact: ArtifactSpec;
  gateway?: GatewaySpec | ExistingGateway;
  environment: Environment;
  authorizer: AuthorizerSpec;
  network: NetworkSpec;
  role: RoleSpec;
  tags?: Tags;
}

export const GATEWAY_URL_VARIABLE = "BEDROCK_AGENTCORE_GATEWAY_URL";

export function readAgent(written: AgentSettings, key: string, site: Site, reading: Reading): AgentSpec | undefined {
  const authorizer = readAuthorizer(written.authorizer, site.at("authorizer"));
  if (authorizer.type === "NONE") {
    site.at("authorizer").error("AWS has no open agents. Remove it to take signed requests, or use CUSTOM_JWT.");
  }
  const gateway = readGatewayLink(written.gateway, site, reading);
  const environment = written.environment ?? {};
  if (gateway && GATEWAY_URL_VARIABLE in environment) {
    site.at("environment", GATEWAY_URL_VARIABLE).warn("is replaced by the URL of the agent's gateway. Remove it.");
  }
  const settings = {
    description: written.description,
    network: readNetwork(written.network, site.at("network")),
    role: readRole(written.role, site.at("role"), reading),
    tags: reading.tagsOf(written.tags, site),
  };
  const artifact = readArtifact(written, site);
  return artifact && { key, site, artifact, gateway, environment, authorizer, ...settings };
}

function readGatewayLink(written: AgentSettings["gateway"], site: Site, reading: Reading): AgentSpec["gateway"] {
  if (typeof written === "object") return written;
  if (written === undefined) {
    const [first] = reading.gateways.keys;
    if (first === undefined) return undefined;
    if (reading.hasDefaultGateway) return reading.gateways.find(first, site);
    site.warn(`has no gateway, so it gets no tools: declared gateways attach only by name. Add gateway: ${first}.`);
    return undefined;
  }
  const gateway = reading.gateways.find(written, site.at("gateway"));
  if (gateway?.authorizer.type === "CUSTOM_JWT") {
    site
      .at("gateway")
      .warn("takes only JWTs, and the agent's role gives it none. Its code must get a token and send it.");
  }
  return gateway;
}
