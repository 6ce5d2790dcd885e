import { NotSimulated } from "../../errors";
import type { Field, Operation, Schema } from "../http/operation";
import { isForm, isJson } from "../http/request";
import { type Document, type Endpoint, type Parameter, resolve, type Server } from "./document";
import { schemaReader } from "./schema";

type Read = (node: unknown) => Schema;

const SEPARATORS: Record<string, string> = { form: ",", spaceDelimited: " ", pipeDelimited: "|" };
/** OpenAPI has other ways to describe these headers, and ignores parameters of their names. */
const RESERVED_HEADERS = /^(accept|content-type|authorization)$/i;

export function operationOf(document: Document, endpoint: Endpoint): Operation {
  const { operationId: name = "", method, path, servers: [server = { url: "" }] = [], parameters = [] } = endpoint;
  const read = schemaReader(document);
  const { fields, body } = bodyOf(resolve(document, endpoint.requestBody), read);
  const sent = parameters.filter((parameter) => parameter.in !== "header" || !RESERVED_HEADERS.test(parameter.name));
  return {
    name,
    description: endpoint.description || endpoint.summary || name,
    method,
    server: server.url,
    path,
    fields: [...sent.map((parameter) => parameterField(parameter, read)), ...fields, ...serverFields(server)],
    body,
  };
}

/** A variable before the path takes only the values that the schema lists, so that no caller chooses the host. */
function serverFields({ url, variables = {} }: Server): Field[] {
  const [origin = ""] = /^([^/]*\/\/)?[^/]*/.exec(url) ?? [];
  return Object.entries(variables).map(([name, { default: usual, enum: listed, description }]) => {
    const allowed = listed ?? (origin.includes(`{${name}}`) ? [usual] : undefined);
    const schema = { type: "string", description, default: String(usual), enum: allowed?.map(String) };
    return { argument: name, name, in: "server", schema };
  });
}

function parameterField(parameter: Parameter, read: Read): Field {
  const { name, description, content, style = "form", explode = style === "form" } = parameter;
  const [mediaType = "", media] = Object.entries(content ?? {})[0] ?? [];
  return {
    argument: name,
    name,
    in: parameter.in,
    schema: { ...read(parameter.schema ?? media?.schema), ...(description && { description }) },
    required: parameter.required || parameter.in === "path",
    separator: explode ? undefined : SEPARATORS[style],
    encode: isJson(mediaType) ? JSON.stringify : undefined,
  };
}

/** The properties of an object become arguments of their own. Any other body is the argument `body`. */
function bodyOf(requestBody: Endpoint["requestBody"], read: Read): Pick<Operation, "fields" | "body"> {
  const { content = {}, required, description } = requestBody ?? {};
  const offered = Object.keys(content);
  const mediaType = offered.find(isJson) ?? offered.find(isForm) ?? offered[0];
  if (!mediaType) return { fields: [] };
  const payload = (schema: Schema, encode?: Field["encode"]): Pick<Operation, "fields" | "body"> => ({
    fields: [{ argument: "body", name: "body", in: "payload", schema: { description, ...schema }, required, encode }],
    body: { mediaType },
  });

  const schema = read(content[mediaType]?.schema);
  if (mediaType.startsWith("multipart/")) return payload(schema, refuseMultipart);
  if (!isJson(mediaType) && !isForm(mediaType)) return payload({ type: "string" });
  const properties = Object.entries((schema.properties ?? {}) as Record<string, Schema>);
  if (properties.length === 0 || schema.allOf || schema.anyOf) return payload(schema);
  const needed = new Set(schema.required as string[] | undefined);
  return {
    fields: properties.map(([name, schema]) => ({
      argument: name,
      name,
      in: "body",
      schema,
      required: needed.has(name),
    })),
    body: { mediaType, required, open: Boolean(schema.additionalProperties) },
  };
}

function refuseMultipart(): never {
  throw new NotSimulated("The local cloud does not send multipart bodies.");
}
