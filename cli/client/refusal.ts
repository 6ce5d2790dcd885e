import { isLoopback, parseJson } from "../../local/serve/http";
import { Failure } from "../failure";
import { agentCoreRegion } from "./address";
import type { Endpoint } from "./endpoint";

const MAX_BODY_SHOWN = 2000;

/** An HTTP error of a gateway or an agent, with what may help. */
export function refusal(endpoint: Endpoint, status: number, body: string): Failure {
  const json = parseJson(body) as { message?: string; error?: { message?: string } } | undefined;
  const message = json?.error?.message ?? json?.message ?? body.slice(0, MAX_BODY_SHOWN);
  return new Failure(`${endpoint.key} answered ${status}: ${message}${status === 401 ? hint(endpoint) : ""}`);
}

function hint({ url, token }: Endpoint): string {
  if (token !== undefined) return "";
  const address = new URL(url);
  const isSigned = isLoopback(address) || agentCoreRegion(address);
  const unsigned = isSigned ? "" : " AWS credentials are used only for AgentCore's own https addresses.";
  return `\nIf it takes a JWT, give one with --token or AGENTCORE_TOKEN.${unsigned}`;
}
