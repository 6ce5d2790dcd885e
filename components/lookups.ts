import { getCallerIdentityOutput } from "@pulumi/aws/getCallerIdentity";
import { getRegionOutput } from "@pulumi/aws/getRegion";
import * as pulumi from "@pulumi/pulumi";
import { type Scope, parseArn } from "./scope";

/** Part of a provider's answer. One whose own settings a preview does not know yet answers with no fields at all. */
export function answered(field: pulumi.Output<string | undefined>): pulumi.Output<string> {
  return field.apply((value) => value ?? (pulumi.unknown as unknown as string));
}

/** Where a component's AWS provider deploys to. */
export function scopeOf(parent: pulumi.Resource): pulumi.Output<Scope> {
  const [caller, { region }] = [getCallerIdentityOutput({}, { parent }), getRegionOutput({}, { parent })];
  return pulumi.all([answered(caller.arn), answered(region)]).apply(([arn, known]) => {
    const { partition, account } = parseArn(arn);
    return { partition, region: known, account };
  });
}
