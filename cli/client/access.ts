import { DEVELOPER_CREDENTIALS } from "../../local/serve/auth/identities";
import { isLoopback } from "../../local/serve/http";
import { patientFetch } from "../../local/serve/outbound/patient-fetch";
import { Failure } from "../failure";
import { agentCoreRegion } from "./address";
import type { Endpoint } from "./endpoint";
import { type Fetch, signingFetch } from "./signing";

/** A `fetch` that an endpoint lets in. The user's AWS credentials sign only for AgentCore's own hosts. */
export async function fetchFor({ url, token, region }: Endpoint): Promise<Fetch> {
  const address = new URL(url);
  if (token !== undefined) return bearerFetch(address, token);
  if (isLoopback(address)) return signingFetch(DEVELOPER_CREDENTIALS, region ?? "us-east-1", { send });
  const awsRegion = agentCoreRegion(address);
  if (!awsRegion) return send;
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  const credentials = defaultProvider();
  // An open gateway needs none.
  const signs = await credentials().then(
    () => true,
    (error: Error) => console.error(`warning: the request is not signed: ${error.message}`),
  );
  return signs ? signingFetch(credentials, awsRegion, { send }) : send;
}

function bearerFetch(address: URL, given: string): Fetch {
  if (address.protocol !== "https:" && !isLoopback(address)) {
    throw new Failure(`a token is never sent over plain http. Use https://${address.host}.`);
  }
  const token = given.trim().replace(/^Bearer +/i, "");
  // The error for a bad header would quote it.
  if (!/^[!-~]+$/.test(token))
    throw new Failure("the token is empty, or has spaces or other characters that no token has.");
  return (url, init) =>
    send(url, {
      ...init,
      headers: { ...Object.fromEntries(new Headers(init?.headers)), authorization: `Bearer ${token}` },
    });
}

/** A redirect would take the signature's session token to another host. */
const send: Fetch = (url, init) =>
  patientFetch(url, { ...init, redirect: "error" }).catch((error: Error) => {
    if (!(error.cause instanceof Error)) throw error;
    throw new Failure(`cannot reach ${new URL(url).origin}: ${error.cause.message || error.message}`);
  });
