import { once } from "node:events";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode, isJSONRPCRequest, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../local/serve/errors";
import { transportTo } from "./gateway";
import { type AccessOptions, only, withEndpoints } from "./locate";

/** Passes MCP messages between standard input and output and a gateway, for clients that cannot sign requests. */
export function bridge(gateway: string | undefined, options: AccessOptions): Promise<void> {
  return withEndpoints("gateways", gateway, options, async (endpoints) => {
    const remote = await transportTo(only("gateways", endpoints));
    const client = new StdioServerTransport();
    const underWay = new Set<Promise<void>>();
    const forward = (message: JSONRPCMessage): Promise<void> =>
      remote.send(message).catch((cause: unknown) => {
        const error = { code: ErrorCode.InternalError, message: messageOf(cause) };
        if (isJSONRPCRequest(message)) return client.send({ jsonrpc: "2.0", id: message.id, error });
        return console.error(`error: ${error.message}`);
      });

    client.onmessage = (message) => {
      const sent = forward(message).finally(() => underWay.delete(sent));
      underWay.add(sent);
    };
    remote.onmessage = (message) => {
      // Later requests must name the version that `initialize` agreed on.
      const version = "result" in message ? message.result.protocolVersion : undefined;
      if (typeof version === "string") remote.setProtocolVersion(version);
      void client.send(message);
    };
    await Promise.all([once(process.stdin, "end"), remote.start(), client.start()]);
    await Promise.all(underWay);
    await remote.close();
  });
}
