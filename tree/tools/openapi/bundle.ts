import { isRecord } from "../../later";
import { quote } from "../../suggest";
import { plainFieldsOf } from "./keywords";
import { type Json, type Node, pick } from "./node";
import type { Operation } from "./operations";
import { isUnsendable } from "./restrictions";
import { type Schemas, type Usage, newUsage } from "./schemas";

/** An operation with nothing but schemas left behind a `$ref`. It is still in its spec's version. */
export interface Bundled extends Operation {
  body: Json;
  request: Usage;
  response: Usage;
  /** Features that AWS does not take and that no call depends on. */
  leftOut: Set<string>;
}

const PARAMETER = ["in", "description", "required", "deprecated", "style", "explode", "allowReserved", "example"];
const LOCATIONS = ["path", "query", "header", "cookie"];
const SWAGGER_LOCATIONS = ["path", "query", "header", "body", "formData"];

export function bundle(operation: Operation, schemas: Schemas, isSwagger: boolean): Bundled {
  const { node, name } = operation;
  if (!isRecord(node.value)) node.site.error("must be an operation, with its parameters and responses.");
  const [request, response] = [newUsage(), newUsage()];
  const leftOut = new Set(Object.keys(node.at("callbacks").fields).length > 0 ? ["callbacks"] : []);

  /** The schema of a parameter, body or response, wherever its version puts it. */
  function payloadOf(holder: Node, usage: Usage): Json {
    const { schema, content } = holder.fields;
    if (schema !== undefined && schema !== null) return { schema: schemas.convert([holder.at("schema")], usage) };
    if (!isRecord(content)) return {};
    const types = holder.at("content").entries();
    const mediaOf = (media: Node): Json => ({ ...payloadOf(media, usage), ...pick(media.fields, ["encoding"]) });
    return { content: Object.fromEntries(types.map(([type, media]) => [type, mediaOf(media)])) };
  }

  const parameters = parametersOf(operation, isSwagger ? SWAGGER_LOCATIONS : LOCATIONS).map((parameter) => ({
    ...(isSwagger && { ...plainFieldsOf(parameter), ...pick(parameter.fields, ["collectionFormat"]) }),
    ...(isSwagger && "items" in parameter.fields && { items: schemas.convert([parameter.at("items")], request) }),
    name: parameter.at("name").asWritten(),
    ...pick(parameter.fields, PARAMETER),
    ...(!isUnsendable(parameter.fields) && payloadOf(parameter, request)),
  }));
  const requestBody = node.fields.requestBody ? node.at("requestBody").resolved() : undefined;
  const responses = (node.at("responses").resolved()?.entries() ?? []).flatMap(([status, entry]) => {
    const answer = status.startsWith("x-") ? undefined : entry.resolved();
    if (answer?.fields.links) leftOut.add("links");
    return answer
      ? [[status, { description: answer.at("description").asWritten() ?? "", ...payloadOf(answer, response) }]]
      : [];
  });
  const body = {
    operationId: name,
    ...pick(node.fields, ["summary", "description", "deprecated"]),
    parameters,
    requestBody: requestBody && {
      ...pick(requestBody.fields, ["description", "required"]),
      ...payloadOf(requestBody, request),
    },
    responses: responses.length > 0 ? Object.fromEntries(responses) : { default: { description: "" } },
  };
  return { ...operation, body, request, response, leftOut };
}

/** The path's parameters, overridden by the operation's own. */
function parametersOf({ pathItem, node }: Operation, locations: string[]): Node[] {
  const byName = new Map<string, Node>();
  for (const entry of [pathItem, node].flatMap((holder) => holder.at("parameters").items())) {
    const parameter = entry.resolved();
    if (!parameter) continue;
    const [name, location] = [parameter.at("name").asWritten(), String(parameter.fields.in)];
    if (typeof name !== "string") parameter.site.error("must be a parameter with a name.");
    else if (!locations.includes(location)) {
      parameter.site.at("in").error(`must say where ${quote(name)} goes: one of ${locations.join(", ")}.`);
    } else byName.set(`${location} ${name}`, parameter);
  }
  return [...byName.values()];
}
