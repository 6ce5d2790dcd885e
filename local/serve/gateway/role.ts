import { canAssume, isAllowed } from "../../iam";
import { RevisionCache } from "../revision-cache";
import type { Store } from "../../store";
import type { Gateway } from "./resources";

const refusals = new RevisionCache<string | undefined>();

/** Throws unless the gateway can assume its role and the role allows the action. */
export function requireGrant(store: Store, gateway: Gateway, action: string, resource: string): void {
  const { roleArn, gatewayArn } = gateway.state;
  const refusal = refusals.get(store, `${gatewayArn} ${action} ${resource}`, () => {
    if (!canAssume(store, roleArn, "bedrock-agentcore.amazonaws.com", gatewayArn)) {
      return `Gateway service is not authorized to perform AssumeRole on Gateway role ${roleArn}`;
    }
    if (isAllowed(store, roleArn, action, resource)) return undefined;
    return `${roleArn} is not authorized to perform: ${action} on resource: ${resource}`;
  });
  if (refusal) throw new Error(`AccessDeniedException - ${refusal}`);
}
