import { lookup } from "node:dns/promises";
import { buildConnector } from "undici";

/** How names are resolved and sockets opened. Tests put their own server in the internet's place. */
export interface Network {
  resolve(hostname: string): Promise<string[]>;
  connect: buildConnector.connector;
}

export const INTERNET: Network = {
  resolve: async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address),
  connect: buildConnector({}),
};
