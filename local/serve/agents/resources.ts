import { TYPES } from "../../resources/types";
import type { Store, StoredResource } from "../../store";
import type { AuthorizerConfiguration } from "../auth/verdict";

export type Runtime = StoredResource<{
  agentRuntimeArn: string;
  agentRuntimeVersion: string;
  roleArn: string;
  environmentVariables?: Record<string, string>;
  authorizerConfiguration?: AuthorizerConfiguration;
  protocolConfiguration?: { serverProtocol?: keyof typeof CONTRACTS };
  requestHeaderConfiguration?: { requestHeaderAllowlists?: string[] };
  agentRuntimeArtifact: {
    codeConfiguration?: { runtime: string; entryPoints: string[]; code: { s3: { bucket: string; prefix: string } } };
  };
}>;

interface Contract {
  port: number;
  path: string;
}

const CONTRACTS: Record<"HTTP" | "AGUI" | "MCP" | "A2A", Contract> = {
  HTTP: { port: 8080, path: "/invocations" },
  AGUI: { port: 8080, path: "/invocations" },
  MCP: { port: 8000, path: "/mcp" },
  A2A: { port: 9000, path: "/" },
};

/** Where AgentCore expects the agent's server. */
export function contractOf({ state }: Runtime): Contract {
  return CONTRACTS[state.protocolConfiguration?.serverProtocol ?? "HTTP"];
}

export function allRuntimes(store: Store): Runtime[] {
  return store.ofType(TYPES.runtime);
}

/** The runtimes that an ARN, an id, a logical name or a key can mean. Several components may use one key. */
export function runtimesCalled(store: Store, wanted: string): Runtime[] {
  return allRuntimes(store).filter(
    ({ id, name, state }) => [id, name, state.agentRuntimeArn].includes(wanted) || name.endsWith(`.${wanted}`),
  );
}

/** The version that an endpoint serves, if the endpoint exists. */
export function versionAt(store: Store, runtime: Runtime, qualifier: string): string | undefined {
  if (qualifier === "DEFAULT") return runtime.state.agentRuntimeVersion;
  return store
    .where<{ name: string; agentRuntimeVersion: string }>(TYPES.endpoint, "agentRuntimeId", runtime.id)
    .find(({ state }) => state.name === qualifier)?.state.agentRuntimeVersion;
}
