/** The partition, region and account that a component deploys to. */
export interface Scope {
  partition: string;
  region: string;
  account: string;
}

/** An ARN in the component's own account. It needs no resource to exist, so a first preview knows it. */
export type ScopedArn = (scope: Scope) => string;

export function ownArn(service: string, resource: string): ScopedArn {
  return ({ partition, region, account }) => `arn:${partition}:${service}:${region}:${account}:${resource}`;
}

export const agentCoreArn = (resource: string): ScopedArn => ownArn("bedrock-agentcore", resource);

/** AgentCore's ids are the name and ten characters. Names are unique, so this pattern matches one resource. */
export const idPattern = (name: string): string => `${name}-??????????`;

export const idInArn = (arn: string): string => arn.slice(arn.lastIndexOf("/") + 1);

/** The identity that AgentCore makes for the gateway or runtime of this name, and the directory that holds it. */
export function workloadIdentityArns(name: string): ScopedArn[] {
  const directory = "workload-identity-directory/default";
  return [directory, `${directory}/workload-identity/${name}-*`].map(agentCoreArn);
}

export function parseArn(arn: string): Scope & { service: string; resource: string } {
  const [, partition = "", service = "", region = "", account = "", ...resource] = arn.split(":");
  return { partition, service, region, account, resource: resource.join(":") };
}

const PARTITIONS_BY_PREFIX = [
  ["cn-", "aws-cn"],
  ["us-gov-", "aws-us-gov"],
  ["us-iso-", "aws-iso"],
  ["us-isob-", "aws-iso-b"],
  ["eu-isoe-", "aws-iso-e"],
  ["us-isof-", "aws-iso-f"],
  ["eusc-", "aws-eusc"],
] as const;

/** For host names, which give a region but no partition. */
export function partitionOf(region: string): string {
  return PARTITIONS_BY_PREFIX.find(([prefix]) => region.startsWith(prefix))?.[1] ?? "aws";
}
