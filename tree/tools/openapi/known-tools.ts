import { isRecord } from "../../later";
import type { KnownTool } from "../target";
import type { SchemaNode } from "../tool-schema";
import type { Json } from "./node";
import { COMPONENT_PREFIX } from "./schemas";

const MAX_DEPTH = 32;

/** The operations as tools. A tool's arguments are the operation's parameters and its body's properties, or `body`. */
export function knownTools(operations: readonly Json[], components: Record<string, Json>): KnownTool[] {
  const outlines = new Map<string, SchemaNode>();

  /** A schema's types alone. Where it contains itself, it is an object of which nothing is said. */
  function outline(value: unknown, depth = 0): SchemaNode {
    const schema = isRecord(value) && depth < MAX_DEPTH ? value : {};
    if (typeof schema.$ref === "string") {
      const name = schema.$ref.slice(COMPONENT_PREFIX.length);
      if (!outlines.has(name)) {
        outlines.set(name, { type: "object" });
        outlines.set(name, outline(components[name], depth + 1));
      }
      return outlines.get(name) as SchemaNode;
    }
    const type = [schema.type].flat().find((name) => typeof name === "string" && name !== "null");
    const node: SchemaNode = { type: String(type ?? (schema.items ? "array" : "object")) };
    if (schema.items) node.items = outline(schema.items, depth + 1);
    if (isRecord(schema.properties)) {
      const entries = Object.entries(schema.properties).map(([name, part]) => [name, outline(part, depth + 1)]);
      node.properties = Object.fromEntries(entries);
    }
    if (Array.isArray(schema.required)) node.required = schema.required.map(String);
    return node;
  }

  function inputOf(operation: Json): SchemaNode {
    const parameters = (operation.parameters ?? []) as Json[];
    const requestBody = operation.requestBody as { required?: boolean; content: Record<string, Json> } | undefined;
    const payload = outline(Object.values(requestBody?.content ?? {})[0]?.schema);
    const body = payload.properties || !requestBody ? payload : { properties: { body: payload }, required: ["body"] };
    const own = Object.fromEntries(parameters.map(({ name, schema }) => [name, outline(schema)]));
    const required = parameters.filter((parameter) => parameter.required).map(({ name }) => String(name));
    return {
      type: "object",
      properties: { ...body.properties, ...own },
      required: [...new Set([...required, ...((requestBody?.required && body.required) || [])])],
    };
  }

  return operations.map((operation) => ({
    name: String(operation.operationId),
    get inputSchema() {
      return inputOf(operation);
    },
  }));
}
