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

/** An `aws.bedrock.AgentcoreMemoryStrategy`. */
export interface StrategyResource extends CustomResource {
  readonly memoryStrategyId: Output<string>;
}

/** An `aws.bedrock.AgentcoreAgentRuntimeEndpoint`. */
export interface EndpointResource extends CustomResource {
  readonly name: Output<string>;
  readonly agentRuntimeEndpointArn: Output<string>;
}

/** A memory. An existing one has only its ARN and id. */
export interface Memory {
  readonly arn: Output<string>;
  readonly memoryId: Output<string>;
  readonly roleArn?: Output<string>;
  /** The `aws.bedrock.AgentcoreMemory`. */
  readonly resource?: CustomResource;
  readonly role?: NamedResource;
  /** By name. */
  readonly strategies: Record<string, StrategyResource>;
}

interface Sandbox {
  readonly arn: Output<string>;
  readonly roleArn: Output<string>;
  /** The `aws.bedrock.AgentcoreBrowser` or `AgentcoreCodeInterpreter`. */
  readonly resource: CustomResource;
  /** Its role, unless an existing one was given. */
  readonly role?: NamedResource;
}

/** A custom browser. */
export interface Browser extends Sandbox {
  readonly browserId: Output<string>;
}

/** A custom code interpreter. */
export interface CodeInterpreter extends Sandbox {
  readonly codeInterpreterId: Output<string>;
}
