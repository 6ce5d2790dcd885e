import type { Tool } from "../generated/types";
import type { Reading } from "../reading";
import type { Site } from "../site";
import { type AgentTarget, readAgentTarget } from "./agent";
import { type ApiGatewayTarget, readApiGatewayTarget } from "./api-gateway";
import { readBuiltinTarget } from "./builtin";
import type { Method } from "./credentials";
import { type LambdaTarget, readLambdaTarget } from "./lambda";
import { type McpTarget, readMcpTarget } from "./mcp";
import { type OpenApiTarget, readOpenApiTarget } from "./openapi";
import { type SmithyTarget, readSmithyTarget } from "./smithy-target";

export type Target = LambdaTarget | OpenApiTarget | SmithyTarget | McpTarget | ApiGatewayTarget | AgentTarget;

/** One kind of target. A tool has the key of exactly one. */
export interface Kind {
  key: keyof Tool;
  /** The keys that mean something beside this one only. */
  options: readonly (keyof Tool)[];
  /** The credentials that AWS takes for it. */
  methods: readonly Method[];
  /** Called only if the tool has `key`, which is all that a reader may rely on. */
  read(written: Required<Tool>, site: Site, reading: Reading): Target | undefined;
}

const ANY_HTTP_METHOD: Method[] = ["NONE", "SIGV4", "API_KEY", "CLIENT_CREDENTIALS", "AUTHORIZATION_CODE"];

export const KINDS: readonly Kind[] = [
  {
    key: "function",
    options: ["toolSchema"],
    methods: ["GATEWAY_IAM_ROLE"],
    read: (written, site, reading) => readLambdaTarget(written.function, written.toolSchema, site, reading),
  },
  { key: "openapi", options: ["serverUrl", "operations"], methods: ANY_HTTP_METHOD, read: readOpenApiTarget },
  {
    key: "smithy",
    options: [],
    methods: ["GATEWAY_IAM_ROLE", "CLIENT_CREDENTIALS"],
    read: (written, site) => readSmithyTarget(written.smithy, site.at("smithy")),
  },
  { key: "mcp", options: ["listingMode", "mcpToolSchema"], methods: ANY_HTTP_METHOD, read: readMcpTarget },
  {
    key: "apiGateway",
    options: [],
    methods: ["GATEWAY_IAM_ROLE", "API_KEY", "NONE"],
    read: (written, site) => readApiGatewayTarget(written.apiGateway, site.at("apiGateway")),
  },
  { key: "agent", options: ["listingMode"], methods: ["SIGV4", "CLIENT_CREDENTIALS"], read: readAgentTarget },
  {
    key: "builtin",
    options: ["environment", "secrets", "timeout", "role"],
    methods: ["GATEWAY_IAM_ROLE"],
    read: readBuiltinTarget,
  },
];

/** The kind that a tool declares. Keys that would have no effect on it are refused. */
export function kindOf(written: Tool, site: Site): Kind | undefined {
  const has = (key: keyof Tool): boolean => written[key] !== undefined;
  const [kind, ...others] = KINDS.filter(({ key }) => has(key));
  const keysOf = (kinds: readonly Kind[]): string[] => kinds.map(({ key }) => key);
  if (!kind) return site.error(`needs one of ${keysOf(KINDS).join(", ")}, to say what answers its calls.`);
  if (others.length > 0) {
    return site.error(
      `has ${keysOf([kind, ...others]).join(" and ")}, but a tool has one target. Make it several tools.`,
    );
  }
  for (const option of new Set(KINDS.flatMap(({ options }) => options))) {
    if (!has(option) || kind.options.includes(option)) continue;
    const takers = keysOf(KINDS.filter(({ options }) => options.includes(option))).join(" or ");
    site.at(option).error(`goes with ${takers}, and would have no effect on ${kind.key}. Remove it.`);
  }
  return kind;
}
