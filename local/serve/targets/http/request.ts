import { isObject } from "../../../values/wire";
import { type OutboundRequest, setQuery } from "../../outbound/send";
import type { Arguments } from "../kind";
import type { Field, Operation } from "./operation";

/** An argument that its schema allows but that has no safe place in a request. */
export class UnsendableArgument extends Error {}

type Given = Field & { value: unknown };

const PLACEHOLDER = /\{([^{}+]+)(\+?)\}/g;

export function requestFor(operation: Operation, args: Arguments): OutboundRequest {
  const given = operation.fields
    .filter(({ argument }) => Object.hasOwn(args, argument))
    .map((field) => ({ ...field, value: field.encode ? field.encode(args[field.argument]) : args[field.argument] }));
  const at = (place: Field["in"]): Given[] => given.filter((field) => field.in === place && field.value !== null);

  const [path = "", fixedQuery] = operation.path.split("?");
  const url = new URL(serverUrl(operation, args));
  url.pathname = url.pathname.replace(/\/$/, "") + fillPath(path, at("path"));
  if (fixedQuery) url.search = fixedQuery;
  for (const { name, value, separator } of at("query")) {
    for (const [key, item] of separator || !isObject(value) ? [[name, value] as const] : Object.entries(value)) {
      setQuery(url, key, separator ? [textsOf(item).join(separator)] : [item].flat().map(textOf));
    }
  }

  const headers = new Headers();
  for (const { name, value, argument } of at("header")) setHeader(headers, name, value, argument);
  for (const { name, value, argument } of at("headers")) {
    for (const [key, item] of Object.entries(value as object)) setHeader(headers, name + key, item, argument);
  }
  const cookies = at("cookie").map(({ name, value }) => `${name}=${encodeURIComponent(textsOf(value).join())}`);
  if (cookies.length > 0) headers.set("cookie", cookies.join("; "));

  const content = contentOf(operation, given, args);
  if (content === undefined || !operation.body) return { method: operation.method, url, headers };
  headers.set("content-type", operation.body.mediaType);
  return { method: operation.method, url, headers, body: serialize(content, operation.body.mediaType) };
}

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const textsOf = (value: unknown): string[] => (isObject(value) ? Object.entries(value) : [value]).flat().map(textOf);

/** The values that the description itself lists are trusted. Any other stays within one segment of the path. */
function serverUrl({ server, fields }: Operation, args: Arguments): string {
  return server.replace(PLACEHOLDER, (placeholder, name: string) => {
    const { schema } = fields.find((field) => field.in === "server" && field.name === name) ?? {};
    if (!schema) throw new Error(`The server URL has ${placeholder}, but no such variable.`);
    const value = Object.hasOwn(args, name) ? args[name] : schema.default;
    if ([schema.default, schema.enum].flat().includes(value)) return textOf(value);
    if (schema.enum) throw new UnsendableArgument(`Field '/${name}' must be equal to one of the allowed values`);
    return requireSegments(encodeURIComponent(textOf(value)), name);
  });
}

function fillPath(path: string, given: Given[]): string {
  const fill = (segment: string): string => {
    let argument: string | undefined;
    const filled = segment.replace(PLACEHOLDER, (_, name: string, greedy: string) => {
      const field = given.find((each) => each.name === name);
      argument = name;
      if (!field) throw new UnsendableArgument(`Missing required field(s): '${name}'`);
      const parts = greedy ? textOf(field.value).split("/") : textsOf(field.value);
      return parts.map(encodeURIComponent).join(greedy ? "/" : ",");
    });
    return argument === undefined ? segment : requireSegments(filled, argument);
  };
  return path.split("/").map(fill).join("/");
}

/** No encoding protects these: URL parsers resolve `%2E%2E` just as they do `..`. */
function requireSegments(encoded: string, argument: string): string {
  if (!encoded.split("/").some((segment) => /^\.{0,2}$/.test(segment))) return encoded;
  throw new UnsendableArgument(`Field '/${argument}' is part of the path, so it cannot be empty, "." or ".."`);
}

function setHeader(headers: Headers, name: string, value: unknown, argument: string): void {
  try {
    headers.set(name, textsOf(value).join());
  } catch {
    throw new UnsendableArgument(`Field '/${argument}' is sent as a header, so it must be one line of Latin-1 text`);
  }
}

function contentOf({ fields, body }: Operation, given: Given[], args: Arguments): unknown {
  if (fields.some((field) => field.in === "payload")) return given.find((field) => field.in === "payload")?.value;
  const named = given.filter((field) => field.in === "body").map(({ name, value }) => [name, value]);
  const known = new Set(fields.map(({ argument }) => argument));
  const entries = [...(body?.open ? Object.entries(args).filter(([name]) => !known.has(name)) : []), ...named];
  return entries.length > 0 || body?.required ? Object.fromEntries(entries) : undefined;
}

export const isJson = (mediaType: string): boolean => /[/+]json\b/i.test(mediaType);
export const isForm = (mediaType: string): boolean => /^application\/x-www-form-urlencoded/i.test(mediaType);

function serialize(content: unknown, mediaType: string): string {
  if (isJson(mediaType)) return JSON.stringify(content);
  if (!isForm(mediaType) || !isObject(content)) return textOf(content);
  const pairs = Object.entries(content).flatMap(([name, value]) =>
    [value ?? []].flat().map((item): [string, string] => [name, textOf(item)]),
  );
  return new URLSearchParams(pairs).toString();
}
