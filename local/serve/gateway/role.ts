import { canAssume, isAllowed } from "../../iam";
import type { Store } from "../../store";
import { RevisionCache } from "../revision-cache";
import type { Gateway } from "./resources";

const verdicts = new RevisionCache<boolean>();

/** Throws unless the gateway can assume its role. */
export function requireRole(store: Store, { state: { roleArn, gatewayArn } }: Gateway): void {
  if (verdicts.get(store, gatewayArn, () => canAssume(store, roleArn, "bedrock-agentcore.amazonaws.com", gatewayArn)))
    return;
  throw new Error(
    `AccessDeniedException - Gateway service is not authorized to perform AssumeRole on Gateway role ${roleArn}`,
  );
}

/** Throws unless the gateway can assume its role and the role allows the action. */
export function requireGrant(store: Store, gateway: Gateway, action: string, resource: string): void {
  requireRole(store, gateway);
  const { roleArn } = gateway.state;
  if (verdicts.get(store, `${roleArn} ${action} ${resource}`, () => isAllowed(store, roleArn, action, resource)))
    return;
  throw new Error(
    `AccessDeniedException - ${roleArn} is not authorized to perform: ${action} on resource: ${resource}`,
  );
}
