import type { AgentcoreGateway } from "@pulumi/aws/bedrock/agentcoreGateway";
import * as pulumi from "@pulumi/pulumi";
import type { ServiceRole } from "../iam/role";
import { peek } from "../inputs";

const ADVICE = "Agents of this stack follow it; give every other client the new URL.";

/** Says in a preview that a gateway is being replaced. Its role outlives it, so a known role means that it existed. */
export async function warnOfNewUrl(gateway: AgentcoreGateway, role: ServiceRole): Promise<void> {
  if (!pulumi.runtime.isDryRun()) return;
  // Whatever makes these fail is reported by the resources themselves.
  const [gatewayId, roleId] = await Promise.all([peek(gateway.id), role.resource && peek(role.resource.id)]).catch(
    () => ["failed"],
  );
  if (gatewayId) return;
  if (roleId) await pulumi.log.warn(`This gateway is replaced, so its URL will change. ${ADVICE}`, gateway);
  else if (!role.resource) await pulumi.log.info(`If this replaces a gateway, its URL will change. ${ADVICE}`, gateway);
}
