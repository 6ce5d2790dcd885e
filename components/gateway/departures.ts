import { isDeepStrictEqual } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import type { GatewaySpec } from "../../tree/gateways";
import type { Jwt } from "../../tree/generated/types";
import type { Settled } from "../../tree/later";
import { inputs, peek } from "../inputs";
import { gatewayVersion } from "./name";

/** What decides who gets in. As the component's inputs, it makes the engine call a hook when it changes. */
export interface Admission {
  version: unknown[];
  jwt?: Settled<Jwt>;
  enforcesPolicies: boolean;
}

export function admissionOf(spec: GatewaySpec): pulumi.Inputs {
  const { authorizer, access } = spec;
  return { version: gatewayVersion(spec), jwt: inputs(authorizer.jwt), enforcesPolicies: access?.mode === "ENFORCE" };
}

/** The component's output by which the next update knows what this one deployed. */
export const targetNamesOf = (spec: GatewaySpec): string[] => spec.tools.map(({ name }) => name);

/**
 * Pulumi deletes last. A tool that leaves a gateway would stay behind the gateway's new rules until then, and for good
 * if the update failed. So an update that takes a tool away and also opens the gateway is refused before it touches it.
 */
export function guardDepartures(hookName: string, spec: GatewaySpec): pulumi.ComponentResourceOptions {
  // Pulumi's mocks have no way to register a hook, and would wait for it forever.
  if (!("registerResourceHook" in (pulumi.runtime.getMonitor() ?? {}))) return {};
  const refuseExposure = async ({ oldInputs, oldOutputs }: pulumi.ResourceHookArgs): Promise<void> => {
    const staying = new Set(targetNamesOf(spec));
    const leaving = ((oldOutputs?.targetNames ?? []) as string[]).filter((name) => !staying.has(name));
    // What a preview does not know yet is judged during the update.
    const both = await peek(pulumi.output([oldInputs, admissionOf(spec)]));
    const change = both && opening(...(both as [Admission, Admission]));
    if (!change || leaving.length === 0) return;
    throw new Error(
      `This update takes ${leaving.join(", ")} off the gateway and ${change}. Pulumi removes tools last, so until ` +
        "then they would be open to new callers. Deploy the change of tools first, and the other change after it.",
    );
  };
  return { hooks: { beforeUpdate: [new pulumi.ResourceHook(hookName, refuseExposure, { onDryRun: true })] } };
}

/** How a change lets someone in who was kept out, if it does. A replaced gateway keeps its rules to its end. */
export function opening(before: Admission, after: Admission): string | undefined {
  if (!isDeepStrictEqual(before.version, after.version)) return undefined;
  if (before.enforcesPolicies && !after.enforcesPolicies) return "stops enforcing its policies";
  return before.jwt && after.jwt && !isAsStrict(before.jwt, after.jwt) ? "lets other tokens in" : undefined;
}

/** A token needs one entry of each list, and every claim. */
function isAsStrict(before: Settled<Jwt>, after: Settled<Jwt>): boolean {
  const lists = ["allowedAudience", "allowedClients", "allowedScopes"] as const;
  return (
    before.discoveryUrl === after.discoveryUrl &&
    lists.every((list) => !before[list] || after[list]?.every((entry) => before[list]?.includes(entry))) &&
    (before.customClaims ?? []).every((claim) => after.customClaims?.some((kept) => isDeepStrictEqual(kept, claim)))
  );
}
