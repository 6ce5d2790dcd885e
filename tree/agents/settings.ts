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
