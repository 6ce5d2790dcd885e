import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Exchange } from "../gateway/exchange";
import type { Gateway, Target } from "../gateway/resources";
import type { Plane } from "../plane";

export type Arguments = Record<string, unknown>;

export interface GatewayTool {
  definition: Tool;
  /** Gets valid arguments. What it throws reaches the caller only on a `DEBUG` gateway, or as `NotSimulated`. */
  call: (args: Arguments, exchange: Exchange) => Promise<CallToolResult>;
}

export interface TargetSite {
  plane: Plane;
  gateway: Gateway;
  target: Target;
}

/** Turns one kind of target into tools, named without the target's prefix. They are kept until the store changes. */
export type TargetKind<Configuration> = (configuration: Configuration, site: TargetSite) => Promise<GatewayTool[]>;

export function textResult(text: string, isError = false): CallToolResult {
  return { isError, content: [{ type: "text", text }] };
}
