import type { Store } from "../store";
import type { Agents } from "./agents/processes";
import type { Identities } from "./auth/identities";
import type { LocalTokens } from "./auth/local-tokens";
import type { Emit } from "./events";
import type { Functions } from "./lambda/functions";
import type { Sandbox } from "./processes/sandbox";

/** What a request can reach. The store is the one that was current when the request arrived. */
export interface Plane {
  store: Store;
  origin: string;
  enforcesAuth: boolean;
  emit: Emit;
  identities: Identities;
  tokens: LocalTokens;
  sandbox: Sandbox;
  functions: Functions;
  agents: Agents;
}
