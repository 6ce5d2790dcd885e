import { type Later, whenKnown } from "../../tree/later";
import { awsEndpointOf } from "../../tree/tools/endpoint";
import type { Context } from "../context";
import { inScope } from "../iam/arns";
import { type Statement, allow } from "../iam/statements";
import { type ScopedArn, ownArn } from "../scope";

interface Access {
  action: string;
  /** At most two, so that a policy can be planned before the URL is known. */
  arns: [ScopedArn] | [ScopedArn, ScopedArn];
}

const RUNTIME_ARN = /^arn:aws[a-z-]*:bedrock-agentcore:[a-z0-9-]+:\d{12}:runtime\/[\w-]+$/;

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
export function grantsToCall(url: Later<string>, context: Context): Statement[] {
  if (typeof url === "string") {
    const access = accessTo(url);
    return access ? [allow([access.action], access.arns)] : [];
  }
  const Action = [whenKnown(url, (known) => accessTo(known)?.action ?? "")];
  const arnAt = (index: number) => (known: string) => accessTo(known)?.arns[index] ?? (() => undefined);
  return [0, 1].map((index) => ({ Effect: "Allow", Action, Resource: [inScope(url, context, arnAt(index))] }));
}
