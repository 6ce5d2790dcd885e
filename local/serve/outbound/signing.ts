import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4 } from "@smithy/signature-v4";
import { arnOf } from "../../resources/arns";
import type { Credentials } from "../auth/identities";
import { signable } from "../auth/signable";
import { requireGrant, requireRole } from "../gateway/role";
import type { TargetSite } from "../targets/kind";
import { requireStandIn } from "./endpoints";
import type { Attach, OutboundRequest } from "./send";

/** Signs as the gateway's role, if that role may make the request. */
export function signer(
  site: TargetSite,
  request: OutboundRequest,
  service: string,
  region: string,
  credentials: Credentials,
): Attach {
  requireAccess(site, request);
  requireStandIn(request.url, "its role credentials are made up, and AWS would refuse them");
  const signature = new SignatureV4({ service, region, credentials, sha256: Sha256 });
  return async ({ method, url, headers, body }) => {
    const signed = await signature.sign(
      signable(method, url, { ...Object.fromEntries(headers), host: url.host }, body),
    );
    for (const [name, value] of Object.entries(signed.headers)) headers.set(name, value);
  };
}

/** Checks the grant wherever the URL tells which resource is called. */
function requireAccess({ plane: { store }, gateway }: TargetSite, { method, url }: OutboundRequest): void {
  requireRole(store, gateway);
  const [, api, region = ""] = /^([^.]+)\.execute-api\.([^.]+)\./.exec(url.hostname) ?? [];
  if (api) {
    const [, stage, ...path] = url.pathname.split("/");
    const arn = arnOf({ ...store.place, region }, "execute-api", `${api}/${stage}/${method}/${path.join("/")}`);
    requireGrant(store, gateway, "execute-api:Invoke", arn);
  }
  const runtime = /^\/runtimes\/(arn.+)\/invocations$/.exec(url.pathname)?.[1];
  if (runtime) {
    const arn = decodeURIComponent(runtime);
    for (const resource of [arn, `${arn}/runtime-endpoint/${url.searchParams.get("qualifier") ?? "DEFAULT"}`]) {
      requireGrant(store, gateway, "bedrock-agentcore:InvokeAgentRuntime", resource);
    }
  }
}
