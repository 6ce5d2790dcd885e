import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { describeResources } from "../../local/mocks";
import { serve } from "../../local/serve";
import { parseJson } from "../../local/serve/http";
import type { Endpoint } from "../client/endpoint";
import { callTool, listTools, textOf, withClient } from "../client/gateway";
import { invokeAgent } from "../client/invoke";
import { directoryOf } from "../dev/directory";
import { eventLine } from "../dev/screen";
import { deployProgram } from "./program";

export interface LocalOptions {
  /** Default: `test`. */
  project?: string;
  /** Default: `test`. */
  stack?: string;
  /** Default: `us-east-1`. */
  region?: string;
  /** `false` lifts the authorizers, for a client of your own that cannot sign. The methods here pass them anyway. */
  auth?: boolean;
}

export interface LocalGateway {
  url: string;
  /** For a JWT gateway, a token that only this local cloud accepts. */
  token?: string;
  /** The tools of every page. */
  listTools(): Promise<Tool[]>;
  /** What the tool answered, parsed if it is JSON. Rejects if the tool fails. */
  call(tool: string, args?: Record<string, unknown>): Promise<unknown>;
  /** The MCP result as a client gets it, also if the tool fails. */
  callTool(tool: string, args?: Record<string, unknown>): Promise<CallToolResult>;
}

export interface LocalAgent {
  url: string;
  token?: string;
  /** Sends the payload as JSON. */
  invoke(payload: unknown, sessionId?: string): Promise<Response>;
}

export interface LocalStack<Result> {
  /** What the program returned. */
  result: Result;
  /** By key, or by logical name where several components use one key. */
  gateways: Record<string, LocalGateway>;
  agents: Record<string, LocalAgent>;
  /** What was deployed, as `plan --format json` prints it. */
  resources: { type: string; name: string; inputs: Record<string, unknown> }[];
  /** The lines that `dev` would print: calls with the real causes of their failures, and what the code logs. */
  logs: string[];
  /** Stops the server and every handler. */
  close(): Promise<void>;
}

/** Deploys a Pulumi program to a local cloud in memory and serves it. Rejects with what refused the deployment. */
export async function runLocally<Result>(
  program: () => Result | Promise<Result>,
  { project = "test", stack = "test", region, auth }: LocalOptions = {},
): Promise<LocalStack<Result>> {
  const { cloud, result } = await deployProgram(program, { project, stack, region });
  const logs: string[] = [];
  const plane = await serve(cloud.store, { auth, onEvent: (event) => logs.push(eventLine(event)) });
  const { gateways, agents } = await directoryOf(cloud.store, plane);
  return {
    result,
    gateways: Object.fromEntries(gateways.map((gateway) => [gateway.key, gatewayAt(gateway)])),
    agents: Object.fromEntries(agents.map((agent) => [agent.key, agentAt(agent)])),
    resources: describeResources(cloud),
    logs,
    close: plane.close,
  };
}

function gatewayAt(endpoint: Endpoint): LocalGateway {
  const resultOf: LocalGateway["callTool"] = (tool, args = {}) =>
    withClient(endpoint, (client) => callTool(client, tool, args));
  return {
    url: endpoint.url,
    token: endpoint.token,
    listTools: () => withClient(endpoint, listTools),
    callTool: resultOf,
    async call(tool, args) {
      const result = await resultOf(tool, args);
      const text = textOf(result);
      if (result.isError) throw new Error(`${tool} failed: ${text}`);
      const value = parseJson(text);
      return value === undefined ? text : value;
    },
  };
}

function agentAt(endpoint: Endpoint): LocalAgent {
  const { url, token } = endpoint;
  return { url, token, invoke: (payload, sessionId) => invokeAgent(endpoint, JSON.stringify(payload), sessionId) };
}
