import type { CustomResource, Output } from "@pulumi/pulumi";
import type { NamedResource } from "../children";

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
