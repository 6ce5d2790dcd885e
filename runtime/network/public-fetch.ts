import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { Agent, type RequestInit, type buildConnector, fetch as undiciFetch } from "undici";
import { INTERNET, type Network } from "./index";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

/**
 * A `fetch` for URLs that a caller or a model chose. The check is part of opening a socket, so it covers every redirect
 * and IP literals, and the socket goes to the very address that was checked. Proxy variables do not apply.
 */
export function createPublicFetch(network: Network = INTERNET): typeof fetch {
  const dispatcher = new Agent({
    connect(options, callback) {
      connectPublicly(network, options).then(
        (socket) => callback(null, socket),
        (error: Error) => callback(error, null),
      );
    },
  });
  const publicFetch = (url: string | URL, init?: RequestInit): Promise<unknown> => {
    if (/^https?:$/.test(URL.parse(String(url))?.protocol ?? "")) return undiciFetch(url, { ...init, dispatcher });
    return Promise.reject(new Error("The URL must be a whole http or https URL."));
  };
  // The types of Node's own copy of undici differ from these in name only.
  return publicFetch as typeof fetch;
}

type Socket = NonNullable<Parameters<buildConnector.Callback>[1]>;

async function connectPublicly(network: Network, options: buildConnector.Options): Promise<Socket> {
  const { hostname } = options;
  const addresses = isIP(hostname) ? [hostname] : await network.resolve(hostname);
  if (!addresses.every(isPublicAddress)) throw new Error(`${hostname} is not a public address.`);
  let failure: unknown = new Error(`${hostname} has no address.`);
  // IPv4 goes first, as Lambda has no IPv6 route by default. `host` keeps the name, which TLS verifies.
  for (const address of addresses.toSorted((a, b) => isIP(a) - isIP(b))) {
    try {
      return await new Promise<Socket>((resolve, reject) =>
        network.connect({ ...options, hostname: address }, (error, socket) =>
          error ? reject(error) : resolve(socket),
        ),
      );
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
