import { type CallToolResult, UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";
import { messageOf, NotSimulated } from "../errors";
import { type Arguments, type GatewayTool, textResult } from "../targets/kind";
import { argumentFaults } from "./arguments";
import type { Exchange } from "./exchange";
import { type Gateway, keyOf } from "./resources";

export const HIDDEN_CAUSE = "An internal error occurred. Please retry later.";

/** Runs a tool and reports the outcome. As in MCP, a tool's failure is a result; only a need for consent is thrown. */
export async function callTool(exchange: Exchange, tool: GatewayTool, args: Arguments): Promise<CallToolResult> {
  const { plane, gateway } = exchange;
  const started = performance.now();
  const finish = (result: CallToolResult, error?: string): CallToolResult => {
    const milliseconds = performance.now() - started;
    plane.emit({ type: "call", gateway: keyOf(gateway), tool: tool.definition.name, milliseconds, error });
    return result;
  };

  try {
    const faults = await argumentFaults(tool.definition, args);
    const result = faults ? textResult(faults, true) : await tool.call(args, exchange);
    return finish(result, result.isError ? textOf(result) : undefined);
  } catch (error) {
    const result = finish(
      textResult(isShown(gateway, error) ? messageOf(error) : HIDDEN_CAUSE, true),
      messageOf(error),
    );
    if (error instanceof UrlElicitationRequiredError) throw error;
    return result;
  }
}

/** Whether the caller is told the cause of a failure. */
export function isShown(gateway: Gateway, error: unknown): boolean {
  return error instanceof NotSimulated || gateway.state.exceptionLevel === "DEBUG";
}

function textOf({ content }: CallToolResult): string {
  return content.map((part) => (part.type === "text" ? part.text : `[${part.type}]`)).join("\n");
}
