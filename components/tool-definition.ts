import type { Input } from "@pulumi/pulumi";

/** One tool that a Lambda function answers. A tool from an MCP server's `tools/list` fits as it is. */
export interface ToolDefinitionArgs {
  /** The name that clients call, after the prefix `<tool key>___`. */
  name: string;
  /** What the tool does, for a model to decide when to use it. Required unless there is a `title`. */
  description?: Input<string>;
  /** A JSON Schema of its arguments. */
  inputSchema: object;
  /** A JSON Schema of its result. */
  outputSchema?: object;
  /** Stands in for a missing description. */
  title?: string;
  /** MCP's hints, such as `readOnlyHint`. Those that are true become sentences of the description. */
  annotations?: object;
  /** Left out: AWS has no place for it. */
  icons?: readonly object[];
  /** Left out: AWS has no place for it. */
  execution?: object;
  /** Left out: AWS has no place for it. */
  _meta?: object;
}
