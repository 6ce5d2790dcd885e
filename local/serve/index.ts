import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import type { Store } from "../store";
import { Agents } from "./agents/processes";
import { agentRoutes } from "./agents/routes";
import { type Credentials, Identities } from "./auth/identities";
import { LocalTokens } from "./auth/local-tokens";
import type { JwtRules } from "./auth/verdict";
import { answerAws } from "./aws";
import { messageOf } from "./errors";
import type { Emit } from "./events";
import { gatewayRoutes } from "./gateway/routes";
import { isFromThisMachine, MAX_PAYLOAD_BYTES, problem, readBody, type Reply, type Route, send } from "./http";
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
  /** What the paths of an agent, such as `/invocations`, follow. It is named as a gateway is. */
  agentUrl(idOrKey: string): string;
  /** Credentials that sign as a role, valid on this server only. */
  credentialsFor(roleArn: string): Credentials;
  /** A bearer token that meets a JWT authorizer's rules, valid on this server only. */
  tokenFor(rules: JwtRules): Promise<string>;
  /** Stops serving, ends every handler and removes their files. */
  close(): Promise<void>;
}

const ROUTES: Route[] = [...gatewayRoutes, ...agentRoutes];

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
  const tokens = new LocalTokens();
  const sandbox = new Sandbox(emit);
  const services = {
    origin,
    enforcesAuth: auth,
    emit,
    identities,
    tokens,
    sandbox,
    functions: new Functions(),
    agents: new Agents(),
  };
  const currentPlane = async (): Promise<Plane> => ({
    ...services,
    store: typeof source === "function" ? await source() : source,
  });

  server.on("request", (request, response) => {
    answer(request, origin, currentPlane)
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
    agentUrl: (idOrKey) => `${origin}/agents/${encodeURIComponent(idOrKey)}`,
    credentialsFor: (roleArn) => identities.credentialsFor(roleArn),
    tokenFor: (rules) => tokens.issue(rules),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, sandbox.close()]);
    },
  };
}

async function answer(
  request: http.IncomingMessage,
  origin: string,
  currentPlane: () => Promise<Plane>,
): Promise<Reply> {
  const { method = "GET", headers } = request;
  if (!isFromThisMachine(headers)) return problem(403, "The local cloud refuses a Host or Origin other than loopback.");
  const url = new URL(origin + request.url);
  const route = ROUTES.find(({ path }) => path.test(url.pathname));
  const maxBytes = route?.maxBytes ?? MAX_PAYLOAD_BYTES;
  const body = await readBody(request, maxBytes);
  if (!body) return problem(413, `The request is larger than ${maxBytes / 2 ** 20} MB.`);

  const plane = await currentPlane();
  const received = { method, url, headers, body };
  if (route) return route.answer(plane, received, ...(route.path.exec(url.pathname) ?? []).slice(1));
  const served = "Gateways are at /gateways/<key>/mcp, and agents at /agents/<key>/invocations.";
  return (
    (await answerAws(plane, received)) ?? problem(404, `The local cloud does not serve ${url.pathname}. ${served}`)
  );
}
