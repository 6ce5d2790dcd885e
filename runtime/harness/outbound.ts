import { Agent, type RequestInit, fetch as undiciFetch } from "undici";
import type { Network } from "../network";
import { createPublicFetch } from "../network/public-fetch";

/** The two ways out of the server. Neither follows a redirect, so a key goes to one address only. */
export interface Outbound {
  network: Network;
  /** For URLs that the deployment set. They may be private. */
  trusted: typeof fetch;
  /** For URLs that anyone else chose. */
  public: typeof fetch;
}

const MAX_REPLY_BYTES = 50_000_000;

export function createOutbound(network: Network): Outbound {
  // A run's deadline is the only limit: undici's own would end a slow model's answer after five minutes.
  const dispatcher = new Agent({ connect: network.connect, headersTimeout: 0, bodyTimeout: 0 });
  const trusted = (url: string | URL, init?: RequestInit): Promise<unknown> =>
    undiciFetch(url, { ...init, dispatcher });
  return { network, trusted: oneHop(trusted as typeof fetch), public: oneHop(createPublicFetch(network)) };
}

function oneHop(send: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await send(url, { ...init, redirect: "manual" });
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        if ((size += chunk.length) > MAX_REPLY_BYTES) throw new Error("The reply is larger than 50 MB.");
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(limit), response);
  };
}
