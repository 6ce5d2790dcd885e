import type { Later } from "../../tree/later";
import { sizeOf } from "../../tree/tools/api-document";
import type { SchemaNode, ToolDefinition } from "../../tree/tools/tool-schema";
import { MAX_INLINE_BYTES } from "./schema-object";

/** A schema as `@pulumi/aws` spells it: properties are a list, and each says whether it is required. */
interface InlineNode {
  type: string;
  description?: Later<string>;
  items?: InlineNode;
  properties?: (InlineNode & { name: string; required: boolean })[];
}

interface InlineTool extends Pick<ToolDefinition, "name" | "description"> {
  inputSchema: InlineNode;
  outputSchema?: InlineNode;
}

/**
 * The provider has types for two levels below the root, and for a third below a property's items. Deeper levels are
 * JSON strings that it reformats on reading, which would show as a change on every preview.
 */
const TYPED_PATHS = /^(p|i|pp|pi|ip|ii|pip|pii)?$/;

function fits(node: SchemaNode | undefined, path = ""): boolean {
  if (node === undefined) return true;
  const properties = Object.values(node.properties ?? {});
  return (
    TYPED_PATHS.test(path) && fits(node.items, `${path}i`) && properties.every((property) => fits(property, `${path}p`))
  );
}

function inlineNode({ type, description, items, properties = {}, required }: SchemaNode): InlineNode {
  const requiredNames = new Set(required);
  const listed = Object.entries(properties).map(([name, node]) => ({
    name,
    ...inlineNode(node),
    required: requiredNames.has(name),
  }));
  return { type, description, items: items && inlineNode(items), properties: listed.length > 0 ? listed : undefined };
}

/** The tools in the provider's inline form, or nothing if they are too deep or too large for it. */
export function inlineTools(tools: readonly ToolDefinition[]): InlineTool[] | undefined {
  if (!tools.every((tool) => fits(tool.inputSchema) && fits(tool.outputSchema))) return undefined;
  if (sizeOf(tools) > MAX_INLINE_BYTES) return undefined;
  return tools.map(({ name, description, inputSchema, outputSchema }) => ({
    name,
    description,
    inputSchema: inlineNode(inputSchema),
    outputSchema: outputSchema && inlineNode(outputSchema),
  }));
}
