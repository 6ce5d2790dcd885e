import type { Input } from "@pulumi/pulumi";

/** One tool that a Lambda function answers. */
export interface ToolDefinitionArgs {
  /** The name that clients call, after the prefix `<tool key>___`. */
  name: string;
  /** What the tool does, for a model to decide when to use it. */
  description: Input<string>;
  /** A JSON Schema of its arguments. */
  inputSchema: object;
  /** A JSON Schema of its result. */
  outputSchema?: object;
}
