import { Document } from "../document";
import { Deferred, type Later, isRecord } from "../later";
import type { Site } from "../site";
import { quote, suggest } from "../suggest";

const TYPES = ["string", "number", "integer", "boolean", "object", "array"];
const KEYWORDS = ["type", "description", "properties", "required", "items"];

/** The part of JSON Schema that AWS takes for a Lambda tool. */
export interface SchemaNode {
  type: string;
  description?: Later<string>;
  properties?: Record<string, SchemaNode>;
  required?: string[];
  items?: SchemaNode;
}

export interface ToolDefinition {
  name: string;
  description: Later<string>;
  inputSchema: SchemaNode;
  outputSchema?: SchemaNode;
}

const isText = (value: unknown): value is Later<string> =>
  value instanceof Deferred || (typeof value === "string" && value !== "");

/** Reads `toolSchema`: tools given inline, as JSON text, or in a file. */
export function readToolSchema(written: unknown, site: Site): ToolDefinition[] | undefined {
  if (typeof written !== "string") return readTools(written, site);
  if (/^\s*[[{]/.test(written)) {
    const document = site.attempt("the text", () => new Document(written));
    return document && readTools(document.value, site);
  }
  const file = site.readDocument(written);
  return file && readTools(file.value, file.site);
}

function readTools(value: unknown, site: Site): ToolDefinition[] | undefined {
  if (!Array.isArray(value)) return readDefinition(value, site);
  if (value.length === 0) return site.error("lists no tools. Add one, with a name, a description and an inputSchema.");
  return value.flatMap((item, index) => readDefinition(item, site.at(index)) ?? []);
}

function readDefinition(value: unknown, site: Site): [ToolDefinition] | undefined {
  if (!isRecord(value)) return site.error("must be a tool, with a name, a description and an inputSchema.");
  const { name, description } = value;
  if (typeof name !== "string" || name === "") site.at("name").error("must be the tool's name, as plain text.");
  if (!isText(description)) site.at("description").error("must be text that tells a model what the tool does.");
  const inputSchema = readNode(value.inputSchema, site.at("inputSchema"));
  const outputSchema = value.outputSchema ? readNode(value.outputSchema, site.at("outputSchema")) : undefined;
  if (typeof name !== "string" || !isText(description) || !inputSchema) return undefined;
  return [{ name, description, inputSchema, outputSchema }];
}

function readNode(value: unknown, site: Site): SchemaNode | undefined {
  if (!isRecord(value)) return site.error("must be a JSON Schema, such as {type: object}.");
  for (const key of Object.keys(value).filter((key) => !KEYWORDS.includes(key))) {
    site.at(key).error(`AWS does not take ${quote(key)} in a tool's schema. ${suggest(key, KEYWORDS)}`);
  }
  const { type, description, properties, required, items } = value;
  if (typeof type !== "string" || !TYPES.includes(type))
    return site.at("type").error(`must be one of ${TYPES.join(", ")}.`);
  const node: SchemaNode = { type };
  if (isText(description)) node.description = description;
  if (isRecord(properties)) {
    const entries = Object.keys(properties)
      .sort()
      .map((key) => [key, readNode(properties[key], site.at("properties", key))]);
    node.properties = Object.fromEntries(entries);
  }
  if (required) node.required = [required].flat().map(String);
  if (items) node.items = readNode(items, site.at("items"));
  return node;
}
