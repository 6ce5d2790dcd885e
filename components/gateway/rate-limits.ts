import { GatewayRateLimit } from "@pulumi/aws-native/bedrockagentcore/gatewayRateLimit";
import { getAccountId } from "@pulumi/aws-native/getAccountId";
import { getRegion } from "@pulumi/aws-native/getRegion";
import * as pulumi from "@pulumi/pulumi";
import type { RateLimitSpec } from "../../tree/rate-limits";
import type { Site } from "../../tree/site";
import type { Context, Owner } from "../context";
import { faultAt } from "../fault";
import { inputs } from "../inputs";
import { dashed, shortHash } from "../names";
import type { Scope } from "../scope";

export function createRateLimits(
  owner: Owner,
  limits: RateLimitSpec[],
  gatewayId: pulumi.Output<string>,
  targets: pulumi.Resource[],
): void {
  const { context } = owner;
  let dependsOn = targets;
  for (const { site, dimensionKeys, entries } of limits) {
    const checked = context.once("aws-native", () =>
      context.scope.apply((scope) => checkProvider(scope, context, site)),
    );
    const entry = owner.entry("limit", shortHash(dimensionKeys));
    const args = {
      gatewayIdentifier: pulumi.all([gatewayId, checked]).apply(([id]) => id),
      rateLimitId: entry.physicalName(dashed(64)),
      dimensionKeys,
      entries: inputs(entries),
    };
    dependsOn = [new GatewayRateLimit(entry.name, args, owner.options({ dependsOn }))];
  }
}

/** aws-native reads none of aws's settings, so left alone it could look for the gateway in another account or region. */
async function checkProvider({ account, region }: Scope, { root: { parent } }: Context, site: Site): Promise<void> {
  const refuse = (fault: string, fix: string): never => {
    const message =
      `need the aws-native provider, which ${fault}. ${fix}, or pass the component an aws-native provider for ` +
      `account ${account} and ${region} in its providers option.`;
    throw faultAt(site, message);
  };
  const setRegion = `Run \`pulumi config set aws-native:region ${region}\``;
  const signIn = "aws-native:profile or aws-native:assumeRole as you did for aws";
  const [native, { accountId }] = await Promise.all([getRegion({ parent }), getAccountId({ parent })]).catch(
    (error: Error) => refuse(`is not set up (${error.message.trim()})`, `${setRegion} and set ${signIn}`),
  );
  // A provider whose settings a preview does not know yet answers nothing.
  if (native.region && native.region !== region) refuse(`is in ${native.region}, not ${region}`, setRegion);
  if (accountId && accountId !== account) refuse(`is in account ${accountId}, not ${account}`, `Set ${signIn}`);
}
