import type { PolicyJson } from "@cedar-policy/cedar-wasm/nodejs";
import type { AuthorizerSpec } from "../authorizer";
import type { Later } from "../later";
import type { Site } from "../site";
import type { ToolSpec } from "../tools";
import type { Selection } from "../tools/selection";

/** What a gateway's rules can speak of. */
export interface Governed {
  tools: ToolSpec[];
  authorizer: AuthorizerSpec;
  agentKeys: readonly string[];
}

/** One Cedar policy. Its gateway and its IAM callers are put in when their ARNs are known. */
export interface PolicySpec {
  policy: PolicyJson;
  callers?: { agents: string[]; roles: Later<string>[] };
}

/** A policy as it was written, with the tools that it can apply to. */
export interface Rule extends PolicySpec {
  site: Site;
  tools: Selection[];
}

/** The action that stands for a tool. A target's name stands for the group of its tools. */
export const actionIdOf = ({ name, target }: Selection): string => name ?? target.name;
