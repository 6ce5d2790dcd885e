import { isRecord } from "../../later";
import type { Site } from "../../site";
import { quote } from "../../suggest";
import type { SchemaNode, ToolDefinition } from "../tool-schema";
import { type Member, type Model, type Shape, membersOf, nameOf, referencesOf, shapeAt } from "./model";
import { UNIT } from "./prelude";

const REST_JSON = "aws.protocols#restJson1";
const STREAMING = "smithy.api#streaming";
const JSON_TYPES = new Map(
  Object.entries({
    boolean: ["boolean"],
    integer: ["byte", "short", "integer", "long", "bigInteger", "intEnum"],
    number: ["float", "double", "bigDecimal"],
    array: ["list", "set"],
    object: ["structure", "union", "map", "document"],
  }).flatMap(([json, types]) => types.map((type) => [type, json] as const)),
);

/** Checks a flattened model against AWS's restrictions, and lists its operations as tools. */
export function readService(model: Model, site: Site): ToolDefinition[] | undefined {
  const services = Object.keys(model.shapes).filter((id) => shapeAt(model, id).type === "service");
  const [serviceId] = services;
  if (serviceId === undefined || services.length > 1) {
    return site.error(
      `defines ${services.length} services. Give a model with one service, which lists the operations.`,
    );
  }
  const { traits = {} } = shapeAt(model, serviceId);
  const operations = [...closure(model, serviceId)].filter((id) => shapeAt(model, id).type === "operation").sort();
  if (!traits[REST_JSON]) {
    const other = Object.keys(traits).find((id) => /^(aws|smithy)\.protocols#/.test(id));
    const fix = other ? "Call it from a Lambda tool instead." : `Add @${REST_JSON} to the service.`;
    return site.error(`speaks ${other ? nameOf(other) : "no protocol"}, and AWS takes only restJson1. ${fix}`);
  }
  if (operations.length === 0) return site.error(`has no operations in ${quote(serviceId)}. List them in the service.`);
  if (!traits["aws.api#service"]) {
    site.warn(
      "has no @aws.api#service trait. AWS documents Smithy targets for its own services only, and may refuse a " +
        "custom model. If it does, describe the API with openapi.",
    );
  }
  const streams = streamingShapes(model);
  for (const id of operations) {
    const name = quote(nameOf(id));
    if (!isRecord(shapeAt(model, id).traits?.["smithy.api#http"])) {
      site.error(`has no @http trait on the operation ${name}, which restJson1 needs. Add its method and uri.`);
    }
    if (referencesOf(shapeAt(model, id)).some(({ target }) => streams.has(target))) {
      site.error(`has an operation that streams, ${name}, which AWS does not support. Remove it from the service.`);
    }
  }
  return operations.map((id) => toolOf(model, id));
}

/** Every shape that this one leads to. */
function closure(model: Model, start: string): Set<string> {
  const found = new Set([start]);
  for (const id of found) for (const { target } of referencesOf(shapeAt(model, id))) found.add(target);
  return found;
}

/** The structures with a stream. Smithy allows one only as a direct member of an input or output. */
function streamingShapes({ shapes }: Model): Set<string> {
  const streams = (member: Member): unknown => member.traits?.[STREAMING] ?? shapes[member.target]?.traits?.[STREAMING];
  const streaming = Object.entries(shapes).filter(([, shape]) => Object.values(membersOf(shape)).some(streams));
  return new Set(streaming.map(([id]) => id));
}

/** AWS derives the full schema from the model, so this one stops at the arguments. */
function toolOf(model: Model, id: string): ToolDefinition {
  const operation = shapeAt(model, id);
  const members = Object.entries(membersOf(shapeAt(model, (operation.input as Member | undefined)?.target ?? UNIT)));
  const argument = ({ target }: Member): SchemaNode => ({
    type: JSON_TYPES.get(shapeAt(model, target).type) ?? "string",
  });
  return {
    name: nameOf(id),
    description: documentationOf(operation) ?? nameOf(id),
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(members.map(([name, member]) => [name, argument(member)])),
      required: members.filter(([, member]) => member.traits?.["smithy.api#required"]).map(([name]) => name),
    },
  };
}

function documentationOf({ traits }: Shape): string | undefined {
  const text = traits?.["smithy.api#documentation"];
  return typeof text === "string" && text !== "" ? text : undefined;
}
