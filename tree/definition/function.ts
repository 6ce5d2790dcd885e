import { VARIABLE, arnFormat, description, kmsKey, packaging, reference, sourceFolder, unicodeTags } from "./common";
import { network } from "./network";
import { role } from "./role";
import {
  type Format,
  type ListShape,
  type RecordShape,
  type Shape,
  choice,
  either,
  integer,
  list,
  map,
  optional,
  record,
  required,
  text,
} from "./shapes";

const RUNTIMES = [
  ...["18", "20", "22", "24"].map((version) => `nodejs${version}.x`),
  ...["3.9", "3.10", "3.11", "3.12", "3.13", "3.14"].map((version) => `python${version}`),
];

const idsOf = (key: string): ListShape => network.fields[key]?.shape as ListShape;

const vpc = record("FunctionVpc", "The VPC that a function runs in.", {
  subnetIds: required(idsOf("subnets"), "Its subnets."),
  securityGroupIds: required({ ...idsOf("securityGroups"), max: 5 }, "Its security groups."),
});

const layerArn = text({
  format: arnFormat("lambda", String.raw`[a-z0-9-]+:\d{12}:layer:[\w-]+:\d+`, "a layer's ARN, ending in its version"),
});

export const lambdaFunction: RecordShape = record("Function", "A Lambda function built from source.", {
  handler: required(
    text({
      plain: true,
      max: 128,
      format: { pattern: /^\S+\.[^\s./]+$/, expected: "a file and its export, such as handlers/pricing.handler" },
    }),
    "The file, without its extension, then a dot and the function's name. TypeScript is bundled.",
  ),
  runtime: optional(
    choice(RUNTIMES, { plain: true }),
    "The Lambda runtime. Defaults to `nodejs22.x` or `python3.13`, by the handler's file.",
  ),
  path: sourceFolder,
  package: packaging,
  environment: optional(map(text({ min: 0 }), { key: VARIABLE }), "Environment variables, up to 4 KB in all."),
  timeout: optional(integer({ min: 1, max: 900 }), "Seconds that one call may take.", 6),
  memorySize: optional(integer({ min: 128, max: 10240 }), "Memory in MB.", 1024),
  architecture: optional(choice(["x86_64", "arm64"], { plain: true }), "The processor that it runs on.", "x86_64"),
  name: optional(
    text({
      plain: true,
      max: 64,
      format: { pattern: /^[\w-]+$/, expected: "letters, digits, hyphens and underscores" },
    }),
    "The function's name, which must be unique in the account and region. Changing it replaces the function.",
  ),
  vpc: optional(vpc, "A VPC to run in. Its role is allowed to manage the network interfaces."),
  layers: optional(list(layerArn, { max: 5 }), "ARNs of existing layers."),
  reservedConcurrency: optional(integer({ min: 0 }), "How many calls may run at once. No limit by default."),
  ephemeralStorageSize: optional(integer({ min: 512, max: 10240 }), "The size of `/tmp` in MB; 512 by default."),
  logRetentionInDays: optional(integer({ min: 1 }), "Days to keep its logs, as CloudWatch allows. Forever by default."),
  kmsKeyArn: optional(kmsKey, "The KMS key for its variables, in place of the stack-wide one."),
  description: description(256),
  role,
  tags: unicodeTags,
});

export const FUNCTION_ARN: Format = arnFormat(
  "lambda",
  String.raw`[a-z0-9-]+:\d{12}:function:[\w.-]{1,64}(:(\$LATEST|[\w-]+))?(?<!.{171})`,
  "a Lambda function's ARN of up to 170 characters, such as arn:aws:lambda:us-east-1:123456789012:function:name",
);

export const functionReference: Shape = either(
  text(),
  record("FunctionReference", "A function of this tree or an existing one. Give one of the two.", {
    name: optional(reference, "A key of `functions`."),
    arn: optional(text({ format: FUNCTION_ARN }), "The ARN of an existing function, in any account."),
  }),
);
