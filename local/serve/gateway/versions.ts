import { DEFAULT_NEGOTIATED_PROTOCOL_VERSION, ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { failure } from "./exchange";
import type { Gateway } from "./resources";
import type { Stage } from "./stages";

/** From this version on, MCP has no `initialize`. */
const FIRST_STATELESS_VERSION = "2026-07-28";

function versionsOf({ state }: Gateway): string[] {
  return state.protocolConfiguration?.mcp?.supportedVersions ?? [DEFAULT_NEGOTIATED_PROTOCOL_VERSION];
}

/** The client's version if the gateway lists it, or else the newest that `initialize` can agree on. */
export function negotiateVersion(gateway: Gateway, requested: string): string | undefined {
  const versions = versionsOf(gateway).filter((version) => version < FIRST_STATELESS_VERSION);
  return versions.includes(requested) ? requested : versions.sort().at(-1);
}

export const checkVersion: Stage = async (exchange, next) => {
  const { gateway, message, request } = exchange;
  const version = String(request.headers["mcp-protocol-version"] ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION);
  if (message.method === "initialize" || versionsOf(gateway).includes(version)) return next(exchange);
  return failure(message.id, ErrorCode.InvalidRequest, `Unsupported MCP protocol version: ${version}`, 400);
};
