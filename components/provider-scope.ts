import { getCallerIdentityOutput } from "@pulumi/aws/getCallerIdentity";
import { getRegionOutput } from "@pulumi/aws/getRegion";
import * as pulumi from "@pulumi/pulumi";
import type { Service } from "../tree/file";
import { faultAt } from "./fault";
import { answered, inputs } from "./inputs";
import { type Scope, parseArn } from "./scope";

/** Where a component's AWS provider deploys to. If a tree file names a region, it must be that one. */
export function scopeOf(parent: pulumi.Resource, named: Service["region"]): pulumi.Output<Scope> {
  const [caller, location] = [getCallerIdentityOutput({}, { parent }), getRegionOutput({}, { parent })];
  const written = pulumi.unsecret(pulumi.output(inputs(named?.name)));
  return pulumi.all([answered(caller.arn), answered(location.region), written]).apply(([arn, region, wanted]) => {
    if (named && region !== wanted) {
      const fix = `Run \`pulumi config set aws:region ${wanted}\`, or change it here.`;
      throw faultAt(named.site, `is ${wanted}, but the stack deploys to ${region}. ${fix}`);
    }
    const { partition, account } = parseArn(arn);
    return { partition, region, account };
  });
}
