import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import type { Store } from "../../store";
import { readObject } from "../s3";

/** A schema as `@pulumi/aws` spells it: properties are a list, and the deepest levels are JSON text. */
interface NestedSchema {
  type: string;
  description?: string;
  items?: NestedSchema;
  itemsJson?: string;
  properties?: (NestedSchema & { name: string; required?: boolean })[];
  propertiesJson?: string;
}

export interface ToolSchema {
  inlinePayloads?: { name: string; description: string; inputSchema: NestedSchema; outputSchema?: NestedSchema }[];
  s3?: { uri: string };
}

/** The tools that a Lambda target declares, with plain JSON Schemas. */
export function toolsOf(store: Store, { inlinePayloads = [], s3 }: ToolSchema): Tool[] {
  if (s3) {
    const tools: unknown = JSON.parse(readObject(store, s3.uri).toString());
    if (!Array.isArray(tools)) throw new Error(`${s3.uri} must hold a JSON array of tools.`);
    return tools as Tool[];
  }
  return inlinePayloads.map(({ name, description, inputSchema, outputSchema }) => ({
    name,
    description,
    inputSchema: toJsonSchema(inputSchema),
    ...(outputSchema && { outputSchema: toJsonSchema(outputSchema) }),
  })) as Tool[];
}

function toJsonSchema({ type, description, items, itemsJson, properties, propertiesJson }: NestedSchema): object {
  const required = properties?.filter((property) => property.required).map(({ name }) => name) ?? [];
  return {
    type,
    ...(description && { description }),
    ...(items && { items: toJsonSchema(items) }),
    ...(itemsJson && { items: JSON.parse(itemsJson) as object }),
    ...(properties && { properties: Object.fromEntries(properties.map((each) => [each.name, toJsonSchema(each)])) }),
    ...(required.length > 0 && { required }),
    ...(propertiesJson && (JSON.parse(propertiesJson) as object)),
  };
}
