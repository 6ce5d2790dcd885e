import { LogGroup } from "@pulumi/aws/cloudwatch/logGroup";
import { Function as Lambda, type FunctionArgs } from "@pulumi/aws/lambda/function";
import * as pulumi from "@pulumi/pulumi";
import type { FunctionSpec } from "../tree/functions";
import type { LambdaFunction } from "./children";
import { type Zip, uploadZip, zipSource } from "./code";
import type { Context, Owner } from "./context";
import { LAMBDA_TRUST, createRole } from "./iam/role";
import { type Statement, allow } from "./iam/statements";
import { inputs } from "./inputs";
import { keyArnOf } from "./kms";
import { dashed } from "./names";
import { type ScopedArn, ownArn } from "./scope";

export interface CreatedFunction extends LambdaFunction {
  /** Its ARN for a grant, which is known before the function exists. */
  readonly scopedArn: ScopedArn;
}

/** What a function runs with, besides its code. */
type FunctionSettings = Omit<FunctionSpec, "key" | "site" | "code"> & Pick<FunctionArgs, "runtime" | "architectures">;

const MAX_DIRECT_UPLOAD_BYTES = 50_000_000;

const NETWORK_ACTIONS = [
  "ec2:AssignPrivateIpAddresses",
  "ec2:CreateNetworkInterface",
  "ec2:DeleteNetworkInterface",
  "ec2:DescribeNetworkInterfaces",
  "ec2:DescribeSubnets",
  "ec2:UnassignPrivateIpAddresses",
];

/** Lambda requires these on every resource. It sets the condition's key only for calls by the function's own code. */
const VPC_GRANTS = [allow(NETWORK_ACTIONS, ["*"], { Null: { "lambda:SourceFunctionArn": "true" } })];

/** The function for an entry of `functions`, created on first use. */
export function functionOf(spec: FunctionSpec, context: Context): CreatedFunction {
  return context.once(spec, () => {
    const owner = context.root.entry("function", spec.key);
    const { language, version, architecture } = spec.code;
    const runtime = language === "node" ? `nodejs${version}.x` : `python${version}`;
    return createFunction(
      owner,
      { ...spec, runtime, architectures: [architecture] },
      zipSource(owner, spec.code, spec.site),
      [],
    );
  });
}

/** A Lambda function with its log group and its role, which has `grants` besides writing to that group. */
export function createFunction(
  owner: Owner,
  settings: FunctionSettings,
  zip: Promise<Zip>,
  grants: Statement[],
): CreatedFunction {
  const name = settings.name ?? owner.physicalName(dashed(64));
  const tags = inputs(settings.tags);
  const logGroupName = `/aws/lambda/${name}`;
  const logGroup = new LogGroup(
    owner.name,
    { name: logGroupName, retentionInDays: inputs(settings.logRetentionInDays), tags },
    owner.options(),
  );
  const writeLogs = allow(
    ["logs:CreateLogStream", "logs:PutLogEvents"],
    [ownArn("logs", `log-group:${logGroupName}:*`)],
  );
  const role = createRole(owner, settings.role, LAMBDA_TRUST, [
    writeLogs,
    ...(settings.vpc ? VPC_GRANTS : []),
    ...grants,
  ]);
  const kmsKey = settings.kmsKeyArn ?? owner.context.settings.kmsKey;
  const { ephemeralStorageSize: size, layers } = settings;
  const resource = new Lambda(
    owner.name,
    {
      name,
      role: role.arn,
      ...codeOf(owner, zip),
      handler: settings.handler,
      runtime: settings.runtime,
      architectures: settings.architectures,
      timeout: inputs(settings.timeout),
      memorySize: inputs(settings.memorySize),
      description: inputs(settings.description),
      vpcConfig: inputs(settings.vpc),
      layers: layers?.length ? inputs(layers) : undefined,
      reservedConcurrentExecutions: inputs(settings.reservedConcurrency),
      ephemeralStorage: size === undefined ? undefined : { size: inputs(size) },
      environment: settings.environment && { variables: inputs(settings.environment) },
      // Lambda keeps no key for a function without variables, so sending one would show as a change forever.
      kmsKeyArn: settings.environment && kmsKey && inputs(keyArnOf(kmsKey, owner.context)),
      tags,
    },
    owner.options({ dependsOn: [logGroup, ...role.policies] }),
  );
  const scopedArn = ownArn("lambda", `function:${name}`);
  return {
    name: resource.name,
    arn: resource.arn,
    roleArn: role.arn,
    resource,
    role: role.resource,
    logGroup,
    scopedArn,
  };
}

/** A small zip goes straight to Lambda, and a large one through S3. */
function codeOf(owner: Owner, zip: Promise<Zip>): Pick<FunctionArgs, "code" | "s3Bucket" | "s3Key"> {
  const placed = zip.then(({ bytes, file }) =>
    bytes > MAX_DIRECT_UPLOAD_BYTES
      ? { object: uploadZip(owner, zip) }
      : { archive: new pulumi.asset.FileArchive(file) },
  );
  return {
    code: placed.then(({ archive }) => archive),
    s3Bucket: pulumi.output(placed.then(({ object }) => object?.bucket)),
    s3Key: pulumi.output(placed.then(({ object }) => object?.key)),
  };
}
