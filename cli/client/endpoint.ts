/** A gateway or an agent, and how to be let in. */
export interface Endpoint {
  /** Its key, or for one that was named by address, that address. */
  key: string;
  url: string;
  /** Absent if only the address is known. */
  authorizer?: string;
  /** The region to sign for, if the URL does not tell. */
  region?: string;
  token?: string;
}

export interface AgentEndpoint extends Endpoint {
  /** The local cloud cannot run an image. */
  isImage?: boolean;
}

/** What a local cloud serves. */
export interface Directory {
  gateways: Endpoint[];
  agents: AgentEndpoint[];
}
