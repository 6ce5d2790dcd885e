import type { AuthorizerSpec } from "../authorizer";
import type { Endpoint, Lifecycle } from "../generated/types";
import { type Later, gather } from "../later";
import type { Site } from "../site";
import { quote } from "../suggest";

export interface EndpointSpec extends Endpoint {
  name: string;
}

const DEFAULT_IDLE_SECONDS = 900;
const DEFAULT_LIFETIME_SECONDS = 28_800;
const RESERVED_HEADER = /^(x-amz-|x-amzn-(?!bedrock-agentcore-runtime-custom-))/i;
const RETENTION_DAYS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];

export function readLifecycle(written: Lifecycle, site: Site): Later<Record<keyof Lifecycle, number>> {
  return site.whenKnown(gather(written), (known, knownSite) => {
    const { maxLifetime = DEFAULT_LIFETIME_SECONDS } = known;
    const { idleRuntimeSessionTimeout = Math.min(DEFAULT_IDLE_SECONDS, maxLifetime) } = known;
    if (idleRuntimeSessionTimeout > maxLifetime) {
      knownSite.error("idleRuntimeSessionTimeout is longer than maxLifetime, which AWS refuses. Shorten it.");
    }
    return { idleRuntimeSessionTimeout, maxLifetime };
  });
}

export function readHeaders(
  names: Later<string>[] | undefined,
  authorizer: AuthorizerSpec,
  site: Site,
): Later<string>[] | undefined {
  const checkName = (name: string, nameSite: Site): string => {
    if (RESERVED_HEADER.test(name)) {
      nameSite.error("is reserved by AWS. Rename it, or start it with X-Amzn-Bedrock-AgentCore-Runtime-Custom-.");
    } else if (/^authorization$/i.test(name) && !authorizer.jwt) {
      nameSite.warn("AWS passes this header on only behind a CUSTOM_JWT authorizer. Add one, or remove the header.");
    }
    return name;
  };
  return names && [...new Set(names.map((name, index) => site.at(index).whenKnown(name, checkName)))];
}

export function readEndpoints(written: Endpoint[], site: Site): EndpointSpec[] {
  const taken = new Set<string>();
  return written.map((endpoint, index) => {
    const name = (endpoint.name ?? "default").replaceAll("-", "_");
    if (name === "DEFAULT")
      site.at(index).error("AWS makes the DEFAULT endpoint itself. Remove this one, or rename it.");
    if (taken.has(name)) site.at(index).error(`gets the name ${quote(name)}, as an earlier one does. Rename it.`);
    taken.add(name);
    return { ...endpoint, name };
  });
}

export function readRetention(days: Later<number> | undefined, site: Site): Later<number> | undefined {
  if (days === undefined) return undefined;
  return site.whenKnown(days, (known, knownSite) => {
    if (!RETENTION_DAYS.includes(known))
      knownSite.error(`must be one of CloudWatch's periods: ${RETENTION_DAYS.join(", ")}.`);
    return known;
  });
}
