import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import type { Store } from "../store";
import { type Credentials, Identities } from "./auth/identities";
import { messageOf } from "./errors";
import type { Emit } from "./events";
import { gatewayRoutes } from "./gateway/routes";
import { isFromThisMachine, problem, readBody, type Reply, type Route, send } from "./http";
import { Functions } from "./lambda/functions";
import type { Plane } from "./plane";
import { Sandbox } from "./processes/sandbox";

export { type Credentials, DEVELOPER_CREDENTIALS } from "./auth/identities";
export type { ServeEvent } from "./events";

export interface ServeOptions {
  /** Default: any free port. */
  port?: number;
  /** `false` lifts every inbound authorizer. The roles of gateways are still checked. */
  auth?: boolean;
  onEvent?: Emit;
}

export interface DataPlane {
  origin: string;
  /** The MCP endpoint of a gateway, by its id, its logical name, or its key: the last part of that name. */
  gatewayUrl(idOrKey: string): string;
  /** Credentials that sign as a role, valid on this server only. */
  credentialsFor(roleArn: string): Credentials;
  /** Stops serving, ends every handler and removes their files. */
  close(): Promise<void>;
}

const ROUTES: Route[] = [...gatewayRoutes];

/** Serves what a store holds, on loopback. Given a function, it asks for the store on each request. */
export async function serve(
  source: Store | (() => Store | Promise<Store>),
  { port = 0, auth = true, onEvent: emit = () => {} }: ServeOptions = {},
): Promise<DataPlane> {
  const server = http.createServer();
  // A client that reuses a connection just as the server drops it loses its call, so clients hang up first.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const identities = new Identities();
  const sandbox = new Sandbox(emit);
  const services = { origin, enforcesAuth: auth, emit, identities, sandbox, functions: new Functions() };
  const currentPlane = async (): Promise<Plane> => ({
    ...services,
    store: typeof source === "function" ? await source() : source,
  });

  server.on("request", (request, response) => {
    answer(request, currentPlane)
      .then((reply) => send(response, reply))
      .catch((error: unknown) => {
        if (response.destroyed) return;
        emit({ type: "warning", message: `A request failed: ${messageOf(error)}` });
        send(response, problem(500, messageOf(error)));
      });
  });

  return {
    origin,
    gatewayUrl: (idOrKey) => `${origin}/gateways/${encodeURIComponent(idOrKey)}/mcp`,
    credentialsFor: (roleArn) => identities.credentialsFor(roleArn),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, sandbox.close()]);
    },
  };
}

async function answer(request: http.IncomingMessage, currentPlane: () => Promise<Plane>): Promise<Reply> {
  const { method = "GET", headers } = request;
  if (!isFromThisMachine(headers)) return problem(403, "The local cloud refuses a Host or Origin other than loopback.");
  const body = await readBody(request);
  if (!body) return problem(413, "The request is larger than 6 MB.");

  const plane = await currentPlane();
  const url = new URL(plane.origin + request.url);
  for (const route of ROUTES) {
    const match = route.path.exec(url.pathname);
    if (match) return route.answer(plane, { method, url, headers, body }, ...match.slice(1));
  }
  return problem(404, `The local cloud does not serve ${url.pathname}. Gateways are at /gateways/<key>/mcp.`);
}
