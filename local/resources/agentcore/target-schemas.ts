import { messageOf } from "../../serve/errors";
import type { Payload } from "../../serve/s3";
import { type Endpoint, endpointsOf, parseDocument } from "../../serve/targets/openapi/document";
import { Model, type Shape } from "../../serve/targets/smithy/model";
import { type ToolSchema, toolsOf } from "../../serve/targets/tool-schema";
import { isObject } from "../../values/wire";
import { s3Arn } from "../arns";
import { invalid } from "../errors";
import { requirePermission } from "../references";
import type { Context } from "../rules";
import { contentOf, objectToRead } from "../s3";

/** A schema node as the provider takes it: properties are a list, and the deepest levels are JSON text. */
interface ProviderNode {
  name?: string;
  properties?: ProviderNode[];
  items?: ProviderNode;
  propertiesJson?: string;
  itemsJson?: string;
}

const MEGABYTE = 1024 * 1024;
const KEYWORDS = ["type", "description", "properties", "required", "items"];
const SCHEMA_TYPES = ["string", "number", "integer", "boolean", "object", "array"];

function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return invalid(`${what} is not valid JSON.`);
  }
}

function verifySize(text: string, megabytes: number, where: string): void {
  if (Buffer.byteLength(text) > megabytes * MEGABYTE) invalid(`A schema ${where} can be at most ${megabytes} MB.`);
}

/** The payload's text, or nothing if it is in a bucket outside the local cloud. */
function textOf({ inlinePayload, s3 }: Payload, roleArn: string, context: Context): string | undefined {
  if (inlinePayload) {
    verifySize(inlinePayload.payload, 1, "given inline");
    return inlinePayload.payload;
  }
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/.exec(s3?.uri ?? "") ?? [];
  if (!bucket || !key) invalid("A schema's S3 URI must have the form s3://bucket/key.");
  requirePermission(context, roleArn, ["s3:GetObject"], s3Arn(context.place, `${bucket}/${key}`));
  const object = objectToRead(context, bucket, key);
  const text = object && contentOf(object).toString();
  if (text) verifySize(text, 10, "in S3");
  return text;
}

/** `route` is how the node is reached from the root: `p` for a property, `i` for items. */
function verifyProviderNode(node: ProviderNode | undefined, path: string, route = ""): void {
  if (!node) invalid(`${path} is required.`);
  const nesting = route.length < 2 || route === "pi" ? ["properties", "items"] : ["propertiesJson", "itemsJson"];
  const allowed = ["type", "description", ...nesting, ...(route.endsWith("p") ? ["name", "required"] : [])];
  const unknown = Object.keys(node).find((key) => !allowed.includes(key));
  if (unknown) invalid(`${path} has "${unknown}". At this depth the provider takes only ${allowed.join(", ")}.`);
  for (const json of [node.propertiesJson, node.itemsJson]) if (json) parseJson(json, `The nested schema of ${path}`);
  if (node.items) verifyProviderNode(node.items, `${path}.items`, `${route}i`);
  for (const property of node.properties ?? []) verifyProviderNode(property, `${path}.${property.name}`, `${route}p`);
}

function verifyNode(node: unknown, path: string): void {
  if (!isObject(node)) invalid(`${path} must be a schema object.`);
  const unknown = Object.keys(node).find((keyword) => !KEYWORDS.includes(keyword));
  if (unknown) invalid(`${path} has the keyword "${unknown}". A tool schema takes only ${KEYWORDS.join(", ")}.`);
  if (!SCHEMA_TYPES.includes(node.type as string)) invalid(`${path}.type must be one of ${SCHEMA_TYPES.join(", ")}.`);
  if (node.items !== undefined) verifyNode(node.items, `${path}.items`);
  for (const [name, property] of Object.entries(node.properties ?? {})) verifyNode(property, `${path}.${name}`);
}

function verifyTools(tools: unknown): void {
  if (!Array.isArray(tools) || !tools.every(isObject)) invalid("A tool schema must be a list of tools.");
  if (tools.length < 1 || tools.length > 1000) invalid("A target must have 1 to 1000 tools.");
  const names = new Set<string>();
  for (const { name, description, inputSchema, outputSchema } of tools) {
    if (typeof name !== "string" || !name || name.length > 256) invalid("A tool needs a name of 1 to 256 characters.");
    if (names.has(name)) invalid(`Duplicate tool name: ${name}`);
    names.add(name);
    if (typeof description !== "string") invalid(`The tool ${name} needs a description.`);
    verifyNode(inputSchema, `${name}.inputSchema`);
    if (outputSchema) verifyNode(outputSchema, `${name}.outputSchema`);
  }
}

export function verifyToolSchema(schema: ToolSchema, roleArn: string, context: Context): void {
  if (!schema.inlinePayloads) {
    const text = textOf(schema, roleArn, context);
    if (text !== undefined) verifyTools(parseJson(text, "The tool schema"));
    return;
  }
  for (const { name, inputSchema, outputSchema } of schema.inlinePayloads) {
    verifyProviderNode(inputSchema, `${name}.inputSchema`);
    if (outputSchema) verifyProviderNode(outputSchema, `${name}.outputSchema`);
  }
  const tools = toolsOf(context.store, schema);
  verifySize(JSON.stringify(tools), 1, "given inline");
  verifyTools(tools);
}

function readOpenApi(text: string): { openapi?: string; endpoints: Endpoint[] } {
  try {
    const document = parseDocument(text);
    return { openapi: document.openapi, endpoints: endpointsOf(document) };
  } catch (error) {
    return invalid(`The OpenAPI schema cannot be read: ${messageOf(error).split("\n")[0]}`);
  }
}

export function verifyOpenApi(payload: Payload, roleArn: string, context: Context): void {
  const text = textOf(payload, roleArn, context);
  if (text === undefined) return;
  const { openapi, endpoints } = readOpenApi(text);
  if (!/^3\.[01]\./.test(String(openapi))) invalid("The schema must be OpenAPI 3.0 or 3.1.");
  const exposed = endpoints.filter(({ operationId }) => operationId);
  if (!exposed.every(({ servers }) => /^https?:\/\/|^\{/.test(servers?.[0]?.url ?? ""))) {
    invalid("The OpenAPI schema needs a server with an absolute URL.");
  }
  const ids = exposed.map(({ operationId }) => operationId);
  if (ids.length < 1 || ids.length > 1000) invalid("The schema must have 1 to 1000 operations with an operationId.");
  if (new Set(ids).size < ids.length) invalid("Every operationId in the OpenAPI schema must be unique.");
}

export function verifySmithy(payload: Payload, roleArn: string, context: Context): void {
  const text = textOf(payload, roleArn, context);
  if (text === undefined) return;
  const model = parseJson(text, "The Smithy model, which must be a JSON AST,");
  if (!isObject(model) || !isObject(model.shapes) || !new Model(model.shapes as Record<string, Shape>).serviceId) {
    invalid("The Smithy model needs a service with the aws.protocols#restJson1 protocol.");
  }
}
