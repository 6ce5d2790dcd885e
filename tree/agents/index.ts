import { type AuthorizerSpec, readAuthorizer } from "../authorizer";
import type { Environment } from "../environment";
import type { AgentSettings, Lifecycle } from "../generated/types";
import type { Later } from "../later";
import { type NetworkSpec, readNetwork } from "../network";
import type { Reading, Tags } from "../reading";
import { type RoleSpec, readRole } from "../role";
import type { Site } from "../site";
import { type Telemetry, readAgentTelemetry } from "../telemetry";
import { type ArtifactSpec, readArtifact } from "./artifact";
import { readHarness } from "./harness";
import { LINK_VARIABLES, type Links, readLinks } from "./links";
import { type EndpointSpec, readEndpoints, readHeaders, readLifecycle } from "./settings";
import { readVariables } from "./variables";

export interface AgentSpec extends Links, Pick<AgentSettings, "description" | "protocol" | "models"> {
  /** Empty for an agent that stands alone. */
  key: string;
  site: Site;
  artifact: ArtifactSpec;
  environment: Environment;
  authorizer: AuthorizerSpec;
  network: NetworkSpec;
  lifecycle: Later<Record<keyof Lifecycle, number>>;
  requestHeaders?: Later<string>[];
  endpoints: EndpointSpec[];
  telemetry: Telemetry;
  role: RoleSpec;
  tags?: Tags;
}

export const GATEWAY_URL_VARIABLE: string = LINK_VARIABLES.gateway;

export function readAgent(given: AgentSettings, key: string, site: Site, reading: Reading): AgentSpec | undefined {
  const authorizer = readAuthorizer(given.authorizer, site.at("authorizer"));
  if (authorizer.type === "NONE") {
    site.at("authorizer").error("AWS has no open agents. Remove it to take signed requests, or use CUSTOM_JWT.");
  }
  const harness = given.harness && readHarness(given.harness, given, authorizer, site, reading);
  const written = harness?.agent ?? given;
  const links = readLinks(written, key, site, reading);
  const settings = {
    description: written.description,
    protocol: written.protocol ?? "HTTP",
    models: written.models,
    environment: readVariables(written.environment ?? {}, links, site.at("environment"), harness?.added),
    network: readNetwork(written.network, site.at("network")),
    lifecycle: readLifecycle(written.lifecycle ?? {}, site.at("lifecycle")),
    requestHeaders: readHeaders(written.requestHeaders?.allowlist, authorizer, site.at("requestHeaders", "allowlist")),
    endpoints: readEndpoints(written.endpoints ?? [], site.at("endpoints")),
    telemetry: readAgentTelemetry(written, site),
    role: readRole(written.role, site.at("role"), reading),
    tags: reading.tagsOf(written.tags, site),
  };
  const artifact = harness?.artifact ?? readArtifact(written, site);
  return artifact && { key, site, artifact, authorizer, ...links, ...settings };
}
