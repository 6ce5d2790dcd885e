import type { Later } from "../later";
import type { SchemaNode } from "./tool-schema";

export const MAX_TOOLS = 1000;

/** A tool whose name is known before it is deployed. */
export interface KnownTool {
  /** Without the target's prefix. */
  name: string;
  /** May be worked out on first use. */
  readonly inputSchema: SchemaNode;
}

/** Where an API expects its key. */
export interface KeyPlacement {
  location: "HEADER" | "QUERY_PARAMETER";
  parameterName: Later<string>;
  prefix?: Later<string>;
}

/** What every kind of target may say about itself. */
export interface TargetTraits {
  /** All of its tools. Absent if only AWS can find them out. */
  tools?: readonly KnownTool[];
  /** The address that the gateway calls. */
  url?: Later<string>;
  keyPlacement?: KeyPlacement;
  /** The security schemes that its own description asks for, other than SigV4. */
  securitySchemes?: readonly string[];
}
