import { type AccessSpec, readAccess } from "./access";
import { type AuthorizerSpec, readAuthorizer } from "./authorizer";
import { DEFAULT_MCP_VERSIONS } from "./definition/gateway";
import type { GatewaySettings, Protocol } from "./generated/types";
import { type InterceptorSpec, readInterceptors } from "./interceptors";
import { type RateLimitSpec, readRateLimits } from "./rate-limits";
import type { Reading, Tags } from "./reading";
import { type RoleSpec, readRole } from "./role";
import type { Site } from "./site";
import { type Telemetry, readTelemetry } from "./telemetry";
import type { ToolSpec } from "./tools";
import { checkToolsFit } from "./tools/gateway-fit";

export interface GatewaySpec extends Pick<GatewaySettings, "description" | "kmsKey" | "exceptionLevel"> {
  /** Empty for a gateway that stands alone. */
  key: string;
  site: Site;
  /** In the order of their keys. */
  tools: ToolSpec[];
  authorizer: AuthorizerSpec;
  protocol: Protocol;
  access?: AccessSpec;
  interceptors: InterceptorSpec[];
  rateLimits: RateLimitSpec[];
  telemetry: Telemetry;
  role: RoleSpec;
  tags?: Tags;
}

const MAX_TARGETS = 100;
const MCP_VERSIONS = [...DEFAULT_MCP_VERSIONS, "2026-07-28"];

export function readGateway(written: GatewaySettings, key: string, site: Site, reading: Reading): GatewaySpec {
  const listed = written.tools ?? [];
  const count = new Set(listed).size;
  if (count > MAX_TARGETS) {
    site
      .at("tools")
      .error(`has ${count} tools; AWS takes ${MAX_TARGETS} in a gateway. Spread them over several gateways.`);
  }
  const tools = new Set(listed.flatMap((tool, index) => reading.tools.find(tool, site.at("tools", index)) ?? []));
  const served = {
    tools: [...tools].sort((left, right) => (left.key < right.key ? -1 : 1)),
    authorizer: readAuthorizer(written.authorizer, site.at("authorizer")),
  };
  // With a tool at fault, every rule that names it would seem to be so too.
  const governed: GatewaySettings = tools.size === count ? written : {};
  const gateway: GatewaySpec = {
    key,
    site,
    ...served,
    access: readAccess(governed, { ...served, agentKeys: reading.agents.keys }, site),
    interceptors: readInterceptors(written.interceptors ?? {}, site.at("interceptors"), reading),
    rateLimits: readRateLimits(governed.rateLimits ?? [], served, site.at("rateLimits")),
    protocol: readProtocol(written.protocol, site.at("protocol")),
    telemetry: readTelemetry(written, site),
    description: written.description,
    kmsKey: written.kmsKey ?? reading.settings.kmsKey,
    exceptionLevel: written.exceptionLevel,
    role: readRole(written.role, site.at("role"), reading),
    tags: reading.tagsOf(written.tags, site),
  };
  checkToolsFit(gateway);
  return gateway;
}

function readProtocol(written: Protocol | undefined, site: Site): Protocol {
  const versions = written?.supportedVersions ?? DEFAULT_MCP_VERSIONS;
  const supportedVersions = versions.map((version, index) =>
    site.at("supportedVersions", index).whenKnown(version, checkVersion),
  );
  return { type: "MCP", ...written, supportedVersions };
}

function checkVersion(version: string, site: Site): string {
  if (MCP_VERSIONS.includes(version)) return version;
  const choices = `Use one of: ${MCP_VERSIONS.join(", ")}.`;
  if (MCP_VERSIONS.some((known) => known > version)) site.error(`is not a version that AWS serves. ${choices}`);
  else site.warn(`is newer than any version that AWS is known to serve. ${choices}`);
  return version;
}
