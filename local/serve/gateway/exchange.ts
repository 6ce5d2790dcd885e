import type { JSONRPCRequest, RequestId, Result } from "@modelcontextprotocol/sdk/types.js";
import type { Caller } from "../auth/verdict";
import type { HttpRequest, Reply } from "../http";
import type { Plane } from "../plane";
import type { Catalogue } from "./catalogue";
import type { Gateway } from "./resources";

/** One authorized JSON-RPC request on its way through a gateway. */
export interface Exchange {
  plane: Plane;
  gateway: Gateway;
  request: HttpRequest;
  caller: Caller;
  message: JSONRPCRequest;
  /** The tools that this caller can list, find and call. */
  tools(): Promise<Catalogue>;
}

export function success(id: RequestId, result: Result): Reply {
  return { status: 200, body: { jsonrpc: "2.0", id, result } };
}

export function failure(id: RequestId | null, code: number, message: string, status = 200, data?: unknown): Reply {
  return { status, body: { jsonrpc: "2.0", id, error: { code, message, data } } };
}
