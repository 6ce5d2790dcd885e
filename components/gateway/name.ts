import type { GatewaySpec } from "../../tree/gateways";
import type { Context, Owner } from "../context";
import { dashed } from "../names";
import { type ScopedArn, agentCoreArn, idPattern } from "../scope";

export const gatewayOwner = (spec: GatewaySpec, context: Context): Owner => context.root.entry("gateway", spec.key);

/**
 * AWS cannot change the authorizer's type or turn search on later. With both in the name, the replacement is created
 * beside the old gateway, and never clashes with it.
 */
export const gatewayVersion = (spec: GatewaySpec): unknown[] => [
  spec.authorizer.type,
  spec.protocol.searchType ?? null,
];

export function gatewayName(spec: GatewaySpec, owner: Owner): string {
  return owner.physicalName(dashed(48), gatewayVersion(spec));
}

/** Matches this gateway alone, and is known before it exists. */
export function gatewayArnPattern(spec: GatewaySpec, owner: Owner): ScopedArn {
  return agentCoreArn(`gateway/${idPattern(gatewayName(spec, owner))}`);
}
