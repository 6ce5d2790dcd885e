import * as pulumi from "@pulumi/pulumi";
import type { ServiceRole } from "./iam/role";
import { peek } from "./inputs";

const ADVICE = {
  gateway: "Agents of this stack follow it; give every other client the new URL.",
  agent: "It is down from its deletion until the new one is ready. Give its callers the new URL and ARN.",
};

/** Says in a preview that a resource is being replaced. Its role outlives it, so a known role means that it existed. */
export async function warnOfNewUrl(
  kind: keyof typeof ADVICE,
  resource: pulumi.CustomResource,
  role: ServiceRole,
): Promise<void> {
  if (!pulumi.runtime.isDryRun()) return;
  // Whatever makes these fail is reported by the resources themselves.
  const [id, roleId] = await Promise.all([peek(resource.id), role.resource && peek(role.resource.id)]).catch(() => [
    "failed",
  ]);
  if (id) return;
  const effect = `its URL will change. ${ADVICE[kind]}`;
  if (roleId) await pulumi.log.warn(`This ${kind} is replaced, so ${effect}`, resource);
  else if (!role.resource) await pulumi.log.info(`If this replaces an earlier ${kind}, ${effect}`, resource);
}
