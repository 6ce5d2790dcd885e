import type { Store } from "../../../store";
import { NotSimulated } from "../../errors";
import { type Document, type OperationObject, type Parameter, parseDocument } from "../openapi/document";

interface Method {
  resourceId?: string;
  httpMethod: string;
  operationName?: string;
  requestParameters?: Record<string, boolean>;
  requestModels?: Record<string, string>;
}

const typeOf = (name: string): string =>
  `aws:apigateway/${name.replace(/^./, (letter) => letter.toLowerCase())}:${name}`;

/** Stands in for API Gateway's `GetExport`: a REST API as OpenAPI 3, from its `body` and its methods. */
export async function exportApi(store: Store, id: string): Promise<Document> {
  const api = store.get<{ body?: string }>(typeOf("RestApi"), id)?.state;
  if (!api) {
    throw new NotSimulated(
      `The REST API ${id} is not in the local cloud, which can read only the APIs that this stack creates.`,
    );
  }
  const document = api.body ? await asOpenApi3(parseDocument(api.body)) : {};
  const paths = { ...document.paths };
  for (const { state: method } of store.where<Method>(typeOf("Method"), "restApi", id)) {
    const path = pathOf(store, method.resourceId) || "/";
    paths[path] = { ...paths[path], [method.httpMethod.toLowerCase()]: describe(store, id, path, method) };
  }
  return { ...document, paths };
}

async function asOpenApi3(document: Document): Promise<Document> {
  if (document.openapi) return document;
  return (await import("@scalar/openapi-upgrader")).upgrade({ ...document }, "3.0") as Document;
}

function pathOf(store: Store, resourceId = ""): string {
  const resource = store.get<{ parentId?: string; pathPart: string }>(typeOf("Resource"), resourceId)?.state;
  return resource ? `${pathOf(store, resource.parentId)}/${resource.pathPart}` : "";
}

function describe(store: Store, api: string, path: string, method: Method): OperationObject {
  const schema = { type: "string" };
  const inPath = [...path.matchAll(/\{(.+?)\}/g)].map(([, name = ""]): Parameter => ({ name, in: "path", schema }));
  const declared = Object.entries(method.requestParameters ?? {}).flatMap(([key, required]): Parameter[] => {
    const [, place, name] = /^method\.request\.(querystring|header)\.(.+)$/.exec(key) ?? [];
    return name ? [{ name, in: place === "header" ? "header" : "query", required, schema }] : [];
  });
  const models = store.where<{ name: string; schema?: string }>(typeOf("Model"), "restApi", api);
  const content = Object.entries(method.requestModels ?? {}).map(([mediaType, name]) => {
    const text = models.find(({ state }) => state.name === name)?.state.schema ?? "{}";
    // A model refers to another by its URL at AWS, where any value is taken here.
    return [mediaType, { schema: JSON.parse(text, (key, value) => (key === "$ref" ? undefined : value)) }];
  });
  return {
    operationId: method.operationName,
    parameters: [...inPath, ...declared],
    requestBody: { content: Object.fromEntries(content) },
  };
}
