import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4, type SignatureV4Init } from "@smithy/signature-v4";
import { signable } from "../../local/serve/auth/signable";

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
    const request = signable(
      init.method ?? "GET",
      new URL(url),
      Object.fromEntries(new Headers(init.headers)),
      init.body,
    );
    const { headers } = await signer.sign(request, { signingDate });
    return send(url, { ...init, headers });
  };
}
