import fs from "node:fs";
import type { Place } from "../store";
import type { KeptFile } from "../values/assets";
import { arnOf, ROLE_ARN } from "./arns";
import { refuse } from "./errors";
import { all, between, type Constraint, keys, matches, oneOf, size, TAGS } from "./fields";
import { isPrincipal } from "./iam";
import { isGone, siblingsOf, trusts } from "./references";
import { type Context, everythingButTags, type Rules, rules } from "./rules";
import { findObject, objectToRead } from "./s3";
import { TYPES } from "./types";

interface LambdaFunction {
  name: string;
  arn: string;
  role: string;
  packageType: string;
  handler?: string;
  runtime?: string;
  code?: KeptFile;
  s3Bucket?: string;
  s3Key?: string;
  imageUri?: string;
  environment?: { variables?: Record<string, string> };
}

interface Permission {
  statementId: string;
  action: string;
  function: string;
  functionArn: string;
  qualifier?: string;
  principal: string;
  sourceArn?: string;
  sourceAccount?: string;
}

const LIMITS = { environment: 4096, policy: 20_480, directUpload: 50 * 1024 * 1024 };

const RESERVED_VARIABLE =
  /^(_HANDLER|_X_AMZN_TRACE_ID|LAMBDA_(TASK_ROOT|RUNTIME_DIR)|AWS_((DEFAULT_)?REGION|EXECUTION_ENV|ACCESS_KEY(_ID)?|SECRET_ACCESS_KEY|SESSION_TOKEN|LAMBDA_(FUNCTION_(NAME|MEMORY_SIZE|VERSION)|INITIALIZATION_TYPE|LOG_(GROUP|STREAM)_NAME|RUNTIME_API)))$/;

export const FUNCTION_ARN: Constraint = all(
  size(1, 170),
  matches(/^arn:aws[a-z-]*:lambda:[a-z0-9-]+:\d{12}:function:[\w.-]+(:(\$LATEST|[\w-]+))?$/),
);

/** The ARN of a function, without a version or alias, from its name or any form of its ARN. */
export function functionArnOf(place: Place, reference: string): string {
  if (reference.startsWith("arn:")) return reference.split(":").slice(0, 7).join(":");
  return arnOf(place, "lambda", `function:${reference.split(":")[0]}`);
}

const badValue = (message: string): never => refuse("InvalidParameterValueException", message);

function verifyCode(state: LambdaFunction, context: Context): void {
  if (state.packageType === "Image") {
    if (!state.imageUri) badValue("imageUri is required when the package type is Image.");
    return;
  }
  if (!state.handler || !state.runtime) badValue("handler and runtime must be set when the package type is Zip.");
  if (state.s3Bucket && state.s3Key) {
    objectToRead(context, state.s3Bucket, state.s3Key);
  } else if (!state.code) {
    badValue("One of code, imageUri, or s3Bucket with s3Key must be given.");
  } else if (fs.statSync(state.code.file).size > LIMITS.directUpload) {
    refuse("RequestEntityTooLargeException", "A zip over 50 MB cannot be uploaded directly; put it in S3.");
  }
}

function verifyEnvironment(variables: Record<string, string>): void {
  const reserved = Object.keys(variables).filter((name) => RESERVED_VARIABLE.test(name));
  if (reserved.length > 0) badValue(`The environment variables contain reserved keys: ${reserved.join(", ")}`);
  const bytes = Buffer.byteLength(JSON.stringify(variables));
  if (bytes > LIMITS.environment) badValue(`The environment variables exceed the 4KB limit. Measured size: ${bytes}`);
}

const lambdaFunction = rules<LambdaFunction>({
  type: TYPES.function,
  naming: { property: "name", conflict: "ResourceConflictException" },
  required: ["role"],
  fields: {
    name: matches(/^[\w-]{1,64}$/),
    role: ROLE_ARN,
    handler: matches(/^\S{1,128}$/),
    runtime: matches(/^(nodejs\d+\.x|python3\.\d+|java\d+(\.al2)?|dotnet\d+|ruby\d\.\d|provided\.al2(023)?)$/),
    description: size(0, 256),
    timeout: between(1, 900),
    memorySize: between(128, 32_768),
    architectures: size(1, 1),
    "architectures.*": oneOf("x86_64", "arm64"),
    "environment.variables": keys(matches(/^[a-zA-Z]\w+$/)),
    ...TAGS,
  },
  defaults: { packageType: "Zip", timeout: 3, memorySize: 128, architectures: ["x86_64"] },
  createOnly: ["packageType"],
  identify({ name }, { place }) {
    const arn = functionArnOf(place, name);
    const invokeArn = arnOf(
      { ...place, account: "lambda" },
      "apigateway",
      `path/2015-03-31/functions/${arn}/invocations`,
    );
    return { id: name, arn, invokeArn, version: "$LATEST", qualifiedArn: `${arn}:$LATEST` };
  },
  // Lambda keeps its own copy of the code, so the function outlives the object.
  derive: ({ s3Bucket, s3Key }, { store }) =>
    s3Bucket && s3Key ? { code: findObject(store, s3Bucket, s3Key)?.source } : {},
  verify(state, context) {
    if (!trusts(context, state.role, "lambda.amazonaws.com", state.arn)) {
      badValue("The role defined for the function cannot be assumed by Lambda.");
    }
    verifyCode(state, context);
    verifyEnvironment(state.environment?.variables ?? {});
  },
  dependents: ({ arn }) => [{ type: TYPES.permission, property: "functionArn", value: arn }],
});

const isService = (principal: string): boolean => /\.amazonaws\.com(\.cn)?$/.test(principal);

/** The statement that Lambda adds to the function's policy, which is what counts towards its size. */
function statementOf({ statementId, principal, action, functionArn, sourceArn, sourceAccount }: Permission): object {
  const conditions = {
    StringEquals: sourceAccount && { "AWS:SourceAccount": sourceAccount },
    ArnLike: sourceArn && { "AWS:SourceArn": sourceArn },
  };
  return {
    Sid: statementId,
    Effect: "Allow",
    Principal: { [isService(principal) ? "Service" : "AWS"]: principal },
    Action: action,
    Resource: functionArn,
    Condition: sourceArn || sourceAccount ? conditions : undefined,
  };
}

const permission = rules<Permission>({
  type: TYPES.permission,
  naming: { property: "statementId" },
  required: ["action", "function", "principal"],
  fields: { statementId: matches(/^[\w.-]{1,100}$/), action: matches(/^(lambda:(\*|[a-zA-Z]+)|\*)$/) },
  createOnly: everythingButTags,
  identify(state, context) {
    const functionArn = functionArnOf(context.place, state.function);
    return { id: [functionArn, state.qualifier ?? "", state.statementId].join("/"), functionArn };
  },
  verify(state, context, previous) {
    const { functionArn, principal } = state;
    if (functionArn.split(":")[4] !== context.place.account) {
      refuse("AccessDeniedException", `Only the owner of ${functionArn} can add a permission to it.`);
    }
    if (functionArn.split(":")[3] !== context.place.region || isGone(context, TYPES.function, functionArn)) {
      refuse("ResourceNotFoundException", `Function not found in ${context.place.region}: ${functionArn}`);
    }
    if (!isService(principal) && !isPrincipal(context, principal)) badValue("The provided principal was invalid.");
    if (!previous && context.store.get(TYPES.permission, state.id)) {
      refuse("ResourceConflictException", `The statement id (${state.statementId}) provided already exists.`);
    }
    const others = siblingsOf(context, TYPES.permission, state, "functionArn");
    const Statement = [state, ...others.filter(({ qualifier }) => qualifier === state.qualifier)].map(statementOf);
    const bytes = JSON.stringify({ Version: "2012-10-17", Id: "default", Statement }).length;
    if (bytes > LIMITS.policy) {
      refuse(
        "PolicyLengthExceededException",
        `The final policy size (${bytes}) is bigger than the limit (${LIMITS.policy}).`,
      );
    }
  },
});

export const LAMBDA_RULES: Rules[] = [lambdaFunction, permission];
