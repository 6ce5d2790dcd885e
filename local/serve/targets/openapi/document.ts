import { load } from "js-yaml";
import jsonpointer from "jsonpointer";
import { isObject } from "../../../values/wire";
import type { Schema } from "../http/operation";

export interface Server {
  url: string;
  variables?: Record<string, { default: string; enum?: string[]; description?: string }>;
}

export interface Parameter {
  name: string;
  in: "path" | "query" | "header" | "cookie";
  description?: string;
  required?: boolean;
  style?: string;
  explode?: boolean;
  schema?: Schema;
  content?: Content;
}

type Content = Record<string, { schema?: Schema } | null>;

export interface OperationObject {
  operationId?: string;
  summary?: string;
  description?: string;
  servers?: Server[];
  parameters?: Parameter[];
  requestBody?: { required?: boolean; description?: string; content?: Content };
}

export interface Document {
  openapi?: string;
  servers?: Server[];
  paths?: Record<string, Record<string, unknown>>;
}

/** An operation with its address and all that it inherits. */
export interface Endpoint extends OperationObject {
  path: string;
  method: string;
}

const METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
const MAX_REFERENCE_CHAIN = 50;

export function parseDocument(text: string): Document {
  const trimmed = text.trimStart();
  const document: unknown = trimmed.startsWith("{") ? JSON.parse(trimmed) : load(text);
  return isObject(document) ? document : {};
}

/** Follows `$ref`s within the document. No other is ever fetched. */
export function resolve<Node>(document: Document, node: Node, depth = 0): Node {
  if (!isObject(node) || typeof node.$ref !== "string") return node;
  const { $ref, ...siblings } = node;
  const isLocal = $ref.startsWith("#/") && depth < MAX_REFERENCE_CHAIN;
  const found: unknown = isLocal && jsonpointer.get(document, decodeURIComponent($ref.slice(1)));
  if (!isObject(found)) throw new Error(`The reference ${$ref} names nothing in the OpenAPI schema.`);
  return { ...resolve(document, found, depth + 1), ...siblings } as Node;
}

export function endpointsOf(document: Document): Endpoint[] {
  return Object.entries(document.paths ?? {}).flatMap(([path, reference]) => {
    const item = resolve(document, reference ?? {});
    const shared: OperationObject = item;
    return METHODS.filter((method) => item[method]).map((method) => {
      const own = item[method] as OperationObject;
      const all = [...(shared.parameters ?? []), ...(own.parameters ?? [])].map((each) => resolve(document, each));
      const parameters = [...new Map(all.map((each) => [`${each.in} ${each.name}`, each])).values()];
      const servers = [own, shared, document].find((level) => level.servers?.length)?.servers;
      return { ...own, path, method: method.toUpperCase(), parameters, servers };
    });
  });
}
