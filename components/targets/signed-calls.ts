import { type Later, whenKnown } from "../../tree/later";
import { awsEndpointOf } from "../../tree/tools/endpoint";
import type { Owner } from "../context";
import { type Statement, allow } from "../iam/statements";
import { type ScopedArn, ownArn } from "../scope";
import { inScope } from "./in-scope";

interface Access {
  action: string;
  /** At most two, so that a policy can be planned before the URL is known. */
  arns: [ScopedArn, ScopedArn?];
}

const RUNTIME_ARN = /^arn:aws[a-z-]*:bedrock-agentcore:[a-z0-9-]+:\d{12}:runtime\/[\w-]+$/;

/** Names no API. A policy that is planned before the URL is known needs a statement even if there is nothing to grant. */
const NO_ACCESS: Access = { action: "execute-api:Invoke", arns: [ownArn("execute-api", "none")] };

function accessTo(url: string): Access | undefined {
  const endpoint = awsEndpointOf(url);
  if (!endpoint) return undefined;
  const { service, region, id, path } = endpoint;
  const arn =
    (resource: string): ScopedArn =>
    (scope) =>
      ownArn(service, resource)({ ...scope, region });
  if (service === "execute-api" && id) {
    // In an HTTP API's `$default` stage the path starts with a route, so the first segment need not be a stage.
    const [first = ""] = path;
    if (!/^[\w-]+$/.test(first)) return { action: "execute-api:Invoke", arns: [arn(`${id}/*`)] };
    return { action: "execute-api:Invoke", arns: [arn(`${id}/${first}/*`), arn(`${id}/$default/*/${first}*`)] };
  }
  if (service !== "bedrock-agentcore") return undefined;
  if (id) return { action: "bedrock-agentcore:InvokeGateway", arns: [arn(`gateway/${id}`)] };
  const named = (path[1] ?? "").replace(/%3A/gi, ":").replace(/%2F/gi, "/");
  if (path[0] !== "runtimes" || !(RUNTIME_ARN.test(named) || /^[\w-]+$/.test(named))) return undefined;
  const runtime: ScopedArn = named.startsWith("arn:") ? () => named : arn(`runtime/${named}`);
  return {
    action: "bedrock-agentcore:InvokeAgentRuntime",
    arns: [runtime, (scope) => `${runtime(scope)}/runtime-endpoint/*`],
  };
}

/** What the gateway's role needs to call a URL that AWS hosts, as far as the URL names a resource. */
export function grantsToCall(url: Later<string>, owner: Owner): Statement[] {
  if (typeof url === "string") {
    const access = accessTo(url);
    return access
      ? [
          allow(
            [access.action],
            access.arns.filter((arn) => arn !== undefined),
          ),
        ]
      : [];
  }
  const settled = (known: string): Access => accessTo(known) ?? NO_ACCESS;
  const arnAt = (index: 0 | 1) => (known: string) => settled(known).arns[index] ?? settled(known).arns[0];
  const Resource = [inScope(url, owner, arnAt(0)), inScope(url, owner, arnAt(1))];
  return [{ Effect: "Allow", Action: [whenKnown(url, (known) => settled(known).action)], Resource }];
}
