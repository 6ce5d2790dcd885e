import type { ActionType, Schema, Type } from "@cedar-policy/cedar-wasm/nodejs";
import type { SchemaNode } from "../tools/tool-schema";
import { toolsIn } from "../tools/selection";
import { PRINCIPALS } from "./cedar";
import type { Governed } from "./rule";

/** The groups that every tool is in. */
export const ALL_TOOLS: readonly string[] = ["CallTool", "Mcp"];

const SCALARS: Record<string, Type<string>> = {
  string: { type: "String" },
  integer: { type: "Long" },
  number: { type: "Extension", name: "decimal" },
  boolean: { type: "Boolean" },
};

const record = (attributes: object): Type<string> => ({ type: "Record", attributes }) as Type<string>;

/**
 * The schema that AWS derives from a gateway's tools, as far as `texts` can tell the difference: an OpenAPI spec's
 * types can be vast, so only attributes whose names occur in them are spelt out.
 */
export function schemaOf({ tools, authorizer }: Governed, texts: string, unlistedTools: string[]): Schema {
  function typeOf(node: SchemaNode | undefined, depth: number): Type<string> {
    if (!node || depth === 0) return record({});
    if (node.type === "array") return { type: "Set", element: typeOf(node.items, depth - 1) };
    const attributes = Object.entries(node.properties ?? {}).map(([name, part]) => [
      name,
      {
        ...(SCALARS[part.type] ?? typeOf(part, texts.includes(name) ? depth - 1 : 0)),
        required: node.required?.includes(name) ?? false,
      },
    ]);
    return SCALARS[node.type] ?? record(Object.fromEntries(attributes));
  }

  const system = record({ now: { type: "Extension", name: "datetime" } });
  const actions = new Map<string, ActionType<string>>([
    ["Mcp", {}],
    ["CallTool", { memberOf: [{ id: "Mcp" }] }],
  ]);
  // An action that applies to nothing can be named, but no policy is checked against it.
  for (const name of unlistedTools) actions.set(name, {});
  for (const target of tools) {
    actions.set(target.name, { memberOf: [{ id: "CallTool" }] });
    for (const { name, tool } of toolsIn(target)) {
      if (!name) continue;
      const context = record({ input: typeOf(texts.includes("input") ? tool?.inputSchema : undefined, 8), system });
      const appliesTo = { principalTypes: [PRINCIPALS[authorizer.type]], resourceTypes: ["Gateway"], context };
      actions.set(name, { memberOf: [{ id: target.name }], appliesTo });
    }
  }
  const shape = record({ id: SCALARS.string });
  const entityTypes = {
    Gateway: {},
    IamEntity: { shape },
    OAuthUser: { shape, tags: SCALARS.string },
    UnauthenticatedUser: {},
  };
  return { AgentCore: { entityTypes, actions: Object.fromEntries(actions) } };
}
