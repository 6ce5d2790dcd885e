import type { Tool } from "../generated/types";
import type { Later } from "../later";
import type { Reading } from "../reading";
import type { Site } from "../site";
import { quote } from "../suggest";
import { readAgentCredentials } from "./agent";
import { type CredentialsSpec, readCredentials } from "./credentials";
import { type Target, kindOf } from "./kinds";
import { checkToolListing } from "./mcp";
import { type KnownTool, MAX_TOOLS } from "./target";

export type { KnownTool, Target };

export interface ToolSpec {
  key: string;
  site: Site;
  /** The target's name, which prefixes the names of its tools. */
  name: string;
  description?: Later<string>;
  target: Target;
  credentials: CredentialsSpec;
  /** All of its tools. Absent if only AWS can find them out: for an MCP server, a REST stage or a spec in S3. */
  tools?: readonly KnownTool[];
}

const MAX_TARGET_NAME = 100;
const MAX_TOOL_NAME = 256;
const MAX_TOOL_NAME_FOR_MODELS = 64;

/** A tool's key, made legal as a target's name. */
export function targetName(key: string): string {
  return key
    .replace(/[^A-Za-z0-9]+/g, "-")
    .replace(/^-/, "")
    .slice(0, MAX_TARGET_NAME);
}

/** The name by which clients know one tool of a target. */
export const qualifiedName = (target: string, tool: string): string => `${target}___${tool}`;

export function readTool(written: Tool, key: string, site: Site, reading: Reading): ToolSpec | undefined {
  const name = targetName(key);
  if (name === "") return site.error("needs a letter or digit in its key, which names its tools. Rename it.");
  reading.claim(`the target name ${quote(name)}`, site);
  const kind = kindOf(written, site);
  const target = kind?.read(written as Required<Tool>, site, reading);
  if (!kind || !target) return undefined;
  const { tools } = target;
  checkToolNames(name, tools ?? (target.kind === "apiGateway" ? target.overrides : undefined) ?? [], site);
  const credentials =
    target.kind === "agent"
      ? readAgentCredentials(written.credentials, target, site, reading)
      : readCredentials(written.credentials, { ...target, ...kind }, site.at("credentials"), reading);
  if (!credentials) return undefined;
  if (target.kind === "mcp") checkToolListing(target, credentials, site);
  return { key, site, name, description: written.description, target, credentials, tools };
}

function checkToolNames(target: string, tools: readonly Pick<KnownTool, "name">[], site: Site): void {
  if (tools.length > MAX_TOOLS) site.error(`has ${tools.length} tools; AWS takes ${MAX_TOOLS} in a target. Split it.`);
  for (const tool of tools) {
    const name = qualifiedName(target, tool.name);
    const length = `the tool name ${quote(name)} has ${name.length} characters`;
    if (tool.name.length > MAX_TOOL_NAME) site.error(`${length}; AWS takes ${MAX_TOOL_NAME}. Shorten it.`);
    else if (name.length > MAX_TOOL_NAME_FOR_MODELS) {
      site.warn(
        `${length}, and many models refuse more than ${MAX_TOOL_NAME_FOR_MODELS}. Shorten the key or the tool's name.`,
      );
    }
  }
}
