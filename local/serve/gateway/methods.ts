import {
  CallToolRequestParamsSchema,
  ErrorCode,
  InitializeRequestParamsSchema,
  type InitializeResult,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/sdk/types.js";
import type { Reply } from "../http";
import { callTool } from "./call";
import { whyMissing } from "./catalogue";
import { type Exchange, failure, success } from "./exchange";
import { negotiateVersion } from "./versions";

const PAGE_SIZE = 30;

export async function answerMethod(exchange: Exchange): Promise<Reply> {
  const { id, method } = exchange.message;
  switch (method) {
    case "initialize":
      return initialize(exchange);
    case "ping":
      return success(id, {});
    case "tools/list":
      return listTools(exchange);
    case "tools/call":
      return answerCall(exchange);
    default:
      return failure(id, ErrorCode.MethodNotFound, `Method not found: ${method}`);
  }
}

function initialize({ gateway, message }: Exchange): Reply {
  const params = InitializeRequestParamsSchema.safeParse(message.params).data;
  if (!params) {
    return failure(
      message.id,
      ErrorCode.InvalidParams,
      "initialize needs protocolVersion, capabilities and clientInfo",
    );
  }
  const protocolVersion = negotiateVersion(gateway, params.protocolVersion);
  if (!protocolVersion) {
    const text = `Unsupported MCP protocol version: ${params.protocolVersion}`;
    return failure(message.id, ErrorCode.InvalidRequest, text, 400);
  }
  return success(message.id, {
    protocolVersion,
    capabilities: { tools: { listChanged: false } },
    serverInfo: { name: gateway.state.name, version: "1.0.0" },
    instructions: gateway.state.protocolConfiguration?.mcp?.instructions,
  } satisfies InitializeResult);
}

async function listTools({ message, tools }: Exchange): Promise<Reply> {
  const definitions = [...(await tools()).values()].map(({ definition }) => definition);
  const cursorAt = (index: number): string | undefined =>
    definitions[index] && Buffer.from(definitions[index].name).toString("base64url");
  const cursor = message.params?.cursor;
  const start = cursor ? definitions.findIndex((_, index) => cursorAt(index) === cursor) : 0;
  if (start < 0) return failure(message.id, ErrorCode.InvalidParams, "Invalid cursor");
  const end = start + PAGE_SIZE;
  return success(message.id, { tools: definitions.slice(start, end), nextCursor: cursorAt(end) });
}

async function answerCall(exchange: Exchange): Promise<Reply> {
  const { id } = exchange.message;
  const params = CallToolRequestParamsSchema.safeParse(exchange.message.params).data;
  if (!params) return failure(id, ErrorCode.InvalidParams, "tools/call needs a name, and arguments as an object");
  const tool = (await exchange.tools()).get(params.name);
  if (!tool) {
    const reason = whyMissing(exchange.plane, exchange.gateway, params.name);
    return failure(id, ErrorCode.InvalidParams, `Unknown tool: ${params.name}${reason ? `. ${reason}` : ""}`);
  }
  try {
    return success(id, await callTool(exchange, tool, params.arguments ?? {}));
  } catch (error) {
    if (!(error instanceof UrlElicitationRequiredError)) throw error;
    return failure(id, error.code, "This request requires more information.", 200, error.data);
  }
}
