import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4 } from "@smithy/signature-v4";
import type { Settings } from "../../catalogue";
import { roleCredentials } from "../role";

/** A `fetch` that signs for a gateway, which may be in another region. */
export function signedAsRole(send: typeof fetch, gatewayUrl: string, settings: Settings): typeof fetch {
  const region = /\.bedrock-agentcore\.([a-z0-9-]+)\./.exec(gatewayUrl)?.[1] ?? settings.AWS_REGION ?? "";
  const signer = new SignatureV4({
    service: "bedrock-agentcore",
    region,
    credentials: roleCredentials,
    sha256: Sha256,
  });
  return async (url, init = {}) => {
    const { protocol, host, hostname, pathname: path, searchParams } = new URL(String(url));
    const { headers } = await signer.sign({
      ...{ protocol, hostname, path },
      method: init.method ?? "GET",
      query: Object.fromEntries(searchParams),
      headers: { ...Object.fromEntries(new Headers(init.headers)), host },
      body: init.body,
    });
    return send(url, { ...init, headers });
  };
}
