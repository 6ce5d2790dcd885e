import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4, type SignatureV4Init } from "@smithy/signature-v4";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export interface SigningOptions {
  signingDate?: Date;
  send?: Fetch;
}

/** A `fetch` that signs for AgentCore with SigV4. */
export function signingFetch(
  credentials: SignatureV4Init["credentials"],
  region: string,
  { signingDate, send = fetch }: SigningOptions = {},
): Fetch {
  const signer = new SignatureV4({ service: "bedrock-agentcore", region, credentials, sha256: Sha256 });
  return async (url, init = {}) => {
    const { protocol, host, hostname, pathname: path, searchParams } = new URL(url);
    const { method = "GET", body } = init;
    const query = Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.getAll(name)]));
    const unsigned = { ...Object.fromEntries(new Headers(init.headers)), host };
    const request = { method, protocol, hostname, path, query, headers: unsigned, body };
    const { headers } = await signer.sign(request, { signingDate });
    return send(url, { ...init, headers });
  };
}
