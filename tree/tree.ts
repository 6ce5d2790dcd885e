import { warnOfAgentsWithoutTools } from "./access/reach";
import type { AgentSpec } from "./agents";
import type { CredentialSpec } from "./credentials";
import type { Service } from "./file";
import type { FunctionSpec } from "./functions";
import type { GatewaySpec } from "./gateways";
import type { Ai } from "./generated/types";
import type { MemorySpec } from "./memory";
import { Reading, type Settings } from "./reading";
import type { BrowserSpec, CodeInterpreterSpec } from "./sandboxes";
import type { Site } from "./site";

/** What every component's tree has. */
export interface Tree {
  settings: Settings;
  functions: FunctionSpec[];
  credentials: CredentialSpec[];
  gateways: GatewaySpec[];
  agents: AgentSpec[];
  memories: MemorySpec[];
  browsers: BrowserSpec[];
  codeInterpreters: CodeInterpreterSpec[];
  /** Present for a tree from a file. */
  service?: Service;
}

/** Reads every entry of a checked tree. */
export function expand(given: Ai, site: Site): Tree {
  const reading = new Reading(given, site);
  const tree = treeOf(reading, reading.gateways.all(), reading.agents.all());
  const served = new Set(tree.gateways.flatMap((gateway) => gateway.tools));
  for (const tool of reading.tools.all().filter((tool) => !served.has(tool))) {
    tool.site.warn("is in no gateway, so it is not deployed. List it under a gateway's tools.");
  }
  warnOfAgentsWithoutTools(tree.agents);
  return tree;
}

export function treeOf(reading: Reading, gateways: GatewaySpec[], agents: AgentSpec[]): Tree {
  return {
    settings: reading.settings,
    functions: reading.functions.all(),
    credentials: reading.credentials.all(),
    gateways,
    agents,
    memories: reading.memory.all(),
    browsers: reading.browsers.all(),
    codeInterpreters: reading.codeInterpreters.all(),
  };
}
