import { partitionOf } from "../../../resources/arns";
import { regionOf } from "../../gateway/resources";
import { type Payload, readPayload } from "../../s3";
import type { Field, Operation } from "../http/operation";
import { httpTool } from "../http/tool";
import type { TargetKind } from "../kind";
import { type Member, Model, nameOf, type Shape } from "./model";
import { encode, isRequired, jsonNameOf, schemaReader } from "./values";

/** The trait that binds a member to a place in the request, and the form that times take there. */
const BINDINGS: [string, Field["in"], string][] = [
  ["smithy.api#httpLabel", "path", "date-time"],
  ["smithy.api#httpQuery", "query", "date-time"],
  ["smithy.api#httpQueryParams", "query", "date-time"],
  ["smithy.api#httpHeader", "header", "http-date"],
  ["smithy.api#httpPrefixHeaders", "headers", "http-date"],
  ["smithy.api#httpPayload", "payload", "epoch-seconds"],
];

const PAYLOAD_MEDIA_TYPES: Record<string, string> = {
  blob: "application/octet-stream",
  string: "text/plain",
  enum: "text/plain",
};

export const smithyTools: TargetKind<Payload> = async (payload, site) => {
  const { shapes } = JSON.parse(readPayload(site.plane.store, payload)) as { shapes: Record<string, Shape> };
  const model = new Model(shapes);
  const { serviceId = "" } = model;
  const traits = model.shape(serviceId).traits as Record<string, Record<string, string> | undefined>;
  const { arnNamespace = nameOf(serviceId).toLowerCase(), endpointPrefix } = traits["aws.api#service"] ?? {};
  const signingService = traits["aws.auth#sigv4"]?.name ?? arnNamespace;
  const region = regionOf(site.gateway);
  const server = `https://${endpointPrefix ?? signingService}.${region}.${partitionOf(region).dnsSuffix}`;
  return model.operationIds(serviceId).map((id) => httpTool(operationOf(model, id, server), site, { signingService }));
};

function operationOf(model: Model, id: string, server: string): Operation {
  const { traits = {}, input } = model.shape(id);
  const http = traits["smithy.api#http"] as { method: string; uri: string } | undefined;
  if (!http) throw new Error(`The operation ${id} has no http trait.`);
  const members = Object.entries((input && model.shape(input.target).members) ?? {});
  const read = schemaReader(model);
  const fields = members.map(([name, member]) => ({ ...bind(model, name, member), schema: read(member) }));
  const payload = members.find(([, member]) => member.traits?.["smithy.api#httpPayload"])?.[1];
  return {
    name: nameOf(id),
    description: String(traits["smithy.api#documentation"] ?? nameOf(id)),
    method: http.method,
    server,
    path: http.uri,
    fields,
    body: {
      mediaType: payload ? mediaTypeOf(model.shape(payload.target)) : "application/json",
      required: fields.some((field) => field.in === "body"),
    },
  };
}

function bind(model: Model, argument: string, member: Member): Omit<Field, "schema"> {
  const { traits = {} } = member;
  const [trait = "", place = "body", timeFormat = "epoch-seconds"] = BINDINGS.find(([each]) => each in traits) ?? [];
  const bound = traits[trait];
  return {
    argument,
    name: typeof bound === "string" ? bound : place === "body" ? jsonNameOf(argument, member) : argument,
    in: place,
    required: isRequired(member),
    encode: (value) => encode(model, member, value, timeFormat),
  };
}

function mediaTypeOf({ type, traits }: Shape): string {
  return String(traits?.["smithy.api#mediaType"] ?? PAYLOAD_MEDIA_TYPES[type] ?? "application/json");
}
