import type { DataPlane } from "../../local/serve";
import { allRuntimes } from "../../local/serve/agents/resources";
import type { AuthorizerConfiguration } from "../../local/serve/auth/verdict";
import { allGateways } from "../../local/serve/gateway/resources";
import type { Store } from "../../local/store";
import type { Directory, Endpoint } from "../client/endpoint";

interface Guard {
  authorizerType?: string;
  authorizerConfiguration?: AuthorizerConfiguration;
}

const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

/** A resource goes by its key, or by its whole logical name where several components use that key. */
function keyAmong(all: { name: string }[], name: string): string {
  return all.filter((other) => lastPart(other.name) === lastPart(name)).length > 1 ? name : lastPart(name);
}

/** The gateways and agents of a store, each with a local token if it takes one. */
export async function directoryOf(store: Store, plane: DataPlane): Promise<Directory> {
  const access = async (arn: string, guard: Guard): Promise<Omit<Endpoint, "key" | "url">> => {
    const rules = guard.authorizerConfiguration?.customJwtAuthorizer;
    const authorizer = guard.authorizerType ?? (rules ? "CUSTOM_JWT" : "AWS_IAM");
    return { authorizer, region: arn.split(":")[3], token: rules && (await plane.tokenFor(rules)) };
  };
  const gateways = allGateways(store).map(async ({ name, state }, _, all) => {
    const key = keyAmong(all, name);
    return { key, url: plane.gatewayUrl(key), ...(await access(state.gatewayArn, state)) };
  });
  const agents = allRuntimes(store).map(async ({ name, state }, _, all) => {
    const key = keyAmong(all, name);
    const isImage = !state.agentRuntimeArtifact.codeConfiguration;
    return { key, url: `${plane.agentUrl(key)}/invocations`, isImage, ...(await access(state.agentRuntimeArn, state)) };
  });
  const byKey = (left: Endpoint, right: Endpoint): number => left.key.localeCompare(right.key, "en");
  return { gateways: (await Promise.all(gateways)).sort(byKey), agents: (await Promise.all(agents)).sort(byKey) };
}
