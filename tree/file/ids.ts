import { DEFAULT_GATEWAY } from "../reading";
import type { Attribute, EntrySection, Generated } from "./lookups";
import type { Node } from "./node";
import type { Outline } from "./outline";

/** A resource and what CloudFormation can ask of it. `Ref` gives the attribute under the empty name. */
export interface Identified {
  resource: Generated;
  attributes: Readonly<Record<string, Attribute>>;
}

const ATTRIBUTES = {
  role: { "": "name", Arn: "arn" },
  functions: { "": "name", Arn: "arn" },
  gateways: { "": "id", GatewayIdentifier: "id", GatewayArn: "arn", GatewayUrl: "url" },
  target: { TargetId: "id" },
  agents: { "": "id", AgentRuntimeId: "id", AgentRuntimeArn: "arn" },
  endpoint: { "": "arn", AgentRuntimeEndpointArn: "arn" },
  memory: { "": "arn", MemoryArn: "arn", MemoryId: "id" },
  browsers: { "": "id", BrowserId: "id", BrowserArn: "arn" },
  codeInterpreters: { "": "id", CodeInterpreterId: "id", CodeInterpreterArn: "arn" },
} as const;

const SUFFIXES = { agents: "Runtime", memory: "Memory", browsers: "Browser", codeInterpreters: "CodeInterpreter" };

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const spelledOut = (key: string): string => capitalised(key).replaceAll("-", "Dash").replaceAll("_", "Underscore");
const pascalCase = (key: string): string => key.split(/[-_]+/).map(capitalised).join("");

export const functionId = (key: string): string => `${spelledOut(key)}LambdaFunction`;

/** The logical ids that Serverless gives to a file's resources. Two keys may get the same one. */
export function generatedIds(root: Node, outline: Outline): Map<string, Identified[]> {
  const ids = new Map<string, Identified[]>();
  const add = (id: string, resource: Generated, attributes: Identified["attributes"]): void =>
    void ids.set(id, [...(ids.get(id) ?? []), { resource, attributes }]);
  const addWithRole = (id: string, section: EntrySection, key: string): void => {
    add(id, { section, key }, ATTRIBUTES[section]);
    add(`${id}Role`, { section, key, part: { kind: "role" } }, ATTRIBUTES.role);
  };
  const entries = (section: string): [string, Node][] => outline.entries(outline.at(root, "ai", section));

  for (const [key] of outline.functions(root))
    add(functionId(key), { section: "functions", key }, ATTRIBUTES.functions);
  for (const [section, suffix] of Object.entries(SUFFIXES)) {
    for (const [key] of entries(section)) addWithRole(spelledOut(key) + suffix, section as EntrySection, key);
  }

  for (const [key, agent] of entries("agents")) {
    const resource = { section: "agents", key } as const;
    if (outline.isMap(outline.at(agent, "memory"))) {
      const id = `${spelledOut(`${key}-memory`)}Memory`;
      add(id, { ...resource, part: { kind: "memory" } }, ATTRIBUTES.memory);
      add(`${id}Role`, { ...resource, part: { kind: "memoryRole" } }, ATTRIBUTES.role);
    }
    for (const endpoint of outline.items(outline.at(agent, "endpoints"))) {
      const name = outline.word(outline.at(endpoint, "name")) ?? "default";
      add(
        `${spelledOut(key)}${name}Endpoint`,
        { ...resource, part: { kind: "endpoint", key: name } },
        ATTRIBUTES.endpoint,
      );
    }
  }

  const addGateway = (key: string, suffix: string, tools: string[]): void => {
    addWithRole(`AgentCoreGateway${suffix}`, "gateways", key);
    for (const tool of new Set(tools)) {
      const target: Generated = { section: "gateways", key, part: { kind: "target", key: tool } };
      add(`${spelledOut(tool)}Tool${suffix}`, target, ATTRIBUTES.target);
    }
  };
  const gateways = entries("gateways");
  const tools = entries("tools").map(([key]) => key);
  if (gateways.length === 0 && tools.length > 0) addGateway(DEFAULT_GATEWAY, "", tools);
  for (const [key, gateway] of gateways) {
    const listed = outline.items(outline.at(gateway, "tools")).flatMap((tool) => outline.word(tool) ?? []);
    addGateway(key, pascalCase(key), listed);
  }
  return ids;
}
