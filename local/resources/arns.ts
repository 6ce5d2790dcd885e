import type { Place } from "../store";
import { type Constraint, matches } from "./fields";

export const ROLE_ARN: Constraint = matches(/^arn:aws[a-z-]*:iam::\d{12}:role\/.+$/);
export const KEY_ARN: Constraint = matches(/^arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:key\/[a-zA-Z0-9-]{36}$/);

const PARTITIONS = [
  { prefix: "cn-", partition: "aws-cn", dnsSuffix: "amazonaws.com.cn" },
  { prefix: "us-gov-", partition: "aws-us-gov", dnsSuffix: "amazonaws.com" },
  { prefix: "us-iso-", partition: "aws-iso", dnsSuffix: "c2s.ic.gov" },
  { prefix: "us-isob-", partition: "aws-iso-b", dnsSuffix: "sc2s.sgov.gov" },
  { prefix: "eusc-", partition: "aws-eusc", dnsSuffix: "amazonaws.eu" },
];

export function partitionOf(region: string): { partition: string; dnsSuffix: string } {
  return PARTITIONS.find(({ prefix }) => region.startsWith(prefix)) ?? { partition: "aws", dnsSuffix: "amazonaws.com" };
}

export function placeIn(region: string, account: string): Place {
  return { partition: partitionOf(region).partition, region, account };
}

export function arnOf({ partition, region, account }: Place, service: string, resource: string): string {
  return `arn:${partition}:${service}:${region}:${account}:${resource}`;
}

export function iamArn(place: Place, resource: string): string {
  return arnOf({ ...place, region: "" }, "iam", resource);
}

export function s3Arn(place: Place, resource: string): string {
  return `arn:${place.partition}:s3:::${resource}`;
}

export function uuidFrom(entropy: string): string {
  return entropy.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}
