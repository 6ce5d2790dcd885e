import { agent } from "./agent";
import { filePath, kmsKey, permissionsBoundary, section, tags } from "./common";
import { lambdaFunction } from "./function";
import { gateway } from "./gateway";
import { type Fields, type RecordShape, optional, record } from "./shapes";
import { tool } from "./tool";

const functions = optional(section(lambdaFunction), "Lambda functions to build from source.");

/** The keys that describe resources. A file holds them all, or the arguments do. */
export const SECTIONS: Fields = {
  functions,
  tools: optional(section(tool), "What agents can call."),
  gateways: optional(
    section(gateway),
    "MCP endpoints. If none is declared, one with the key `default` serves every tool to every agent, behind `AWS_IAM`.",
  ),
  agents: optional(section(agent), "Agents on AgentCore Runtime."),
};

/** The arguments of the three components. */
export const ROOTS: Record<"Ai" | "Gateway" | "Agent", RecordShape> = {
  Ai: record("Ai", "Tools, gateways and agents, with the roles, permissions and keys that link them.", {
    file: optional(filePath, "A YAML or JSON file in the shape of `serverless.yml` to read the tree from."),
    ...SECTIONS,
    tags: optional(tags, "Tags for every resource that takes them."),
    kmsKey: optional(kmsKey, "The KMS key for gateways and for functions' variables: an ARN or an alias."),
    permissionsBoundary,
  }),
  Gateway: record("Gateway", "One MCP endpoint with its tools, role and permissions.", {
    ...gateway.fields,
    tools: optional(section(tool), "The tools that it serves, up to 100 entries."),
    functions,
    permissionsBoundary,
  }),
  Agent: record("Agent", "One agent on AgentCore Runtime, with its code and role.", {
    ...agent.fields,
    permissionsBoundary,
  }),
};
