import type { CustomResource, Output } from "@pulumi/pulumi";

// These describe the children by their main outputs. Naming the AWS SDK's classes here would make every user's
// compiler read all of its declarations.

/** An `aws.iam.Role`, `aws.lambda.Function` or the like. */
export interface NamedResource extends CustomResource {
  readonly name: Output<string>;
  readonly arn: Output<string>;
}

/** An `aws.bedrock.AgentcoreGatewayTarget`. */
export interface TargetResource extends CustomResource {
  readonly name: Output<string>;
  readonly targetId: Output<string>;
}

/** A function that was built from `functions`. */
export interface LambdaFunction {
  readonly name: Output<string>;
  readonly arn: Output<string>;
  readonly roleArn: Output<string>;
  /** The `aws.lambda.Function`. */
  readonly resource: NamedResource;
  /** Its role, unless an existing one was given. */
  readonly role?: NamedResource;
  readonly logGroup: NamedResource;
}
