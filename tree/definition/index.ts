import { agent } from "./agent";
import { kmsKey, permissionsBoundary, section, tags } from "./common";
import { credentialProvider } from "./credentials";
import { FILE_INPUTS } from "./file";
import { lambdaFunction } from "./function";
import { gateway } from "./gateway";
import { memory } from "./memory";
import { browser, codeInterpreter } from "./sandboxes";
import { type Fields, type RecordShape, optional, record } from "./shapes";
import { tool } from "./tool";

const functions = optional(section(lambdaFunction), "Lambda functions to build from source.");
const credentials = optional(section(credentialProvider), "API keys and OAuth2 clients that tools refer to by key.");

/** The keys that describe resources. A file holds them all, or the arguments do. */
export const SECTIONS: Fields = {
  functions,
  credentials,
  tools: optional(section(tool), "What agents can call."),
  gateways: optional(
    section(gateway),
    "MCP endpoints. If none is declared, one with the key `default` serves every tool to every agent, behind `AWS_IAM`.",
  ),
  agents: optional(section(agent), "Agents on AgentCore Runtime."),
  memory: optional(section(memory), "Memories that agents refer to by key."),
  browsers: optional(section(browser), "Custom browsers that agents refer to by key."),
  codeInterpreters: optional(section(codeInterpreter), "Custom code interpreters that agents refer to by key."),
};

/** The arguments of the three components. */
export const ROOTS: Record<"Ai" | "Gateway" | "Agent", RecordShape> = {
  Ai: record("Ai", "Tools, gateways and agents, with the roles, permissions and keys that link them.", {
    ...FILE_INPUTS,
    ...SECTIONS,
    tags: optional(tags, "Tags for every resource that takes them."),
    kmsKey: optional(kmsKey, "The KMS key for gateways, memories and functions' variables: an ARN or an alias."),
    permissionsBoundary,
  }),
  Gateway: record("Gateway", "One MCP endpoint with its tools, role and permissions.", {
    ...gateway.fields,
    tools: optional(section(tool), "The tools that it serves, up to 100 entries."),
    functions,
    credentials,
    permissionsBoundary,
  }),
  Agent: record("Agent", "One agent on AgentCore Runtime, with its code and role.", {
    ...agent.fields,
    permissionsBoundary,
  }),
};

/** What a file may have under `ai`. Its `functions` stand beside `ai`. */
export const FILE_KEYS: string[] = Object.keys(ROOTS.Ai.fields).filter(
  (key) => !(key in FILE_INPUTS) && key !== "functions",
);
