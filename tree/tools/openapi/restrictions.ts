import { isRecord } from "../../later";
import { quote } from "../../suggest";
import type { Bundled } from "./bundle";
import type { Json } from "./node";

const JSON_TYPE = "application/json";
const MEDIA_TYPES = [JSON_TYPE, "application/x-www-form-urlencoded", "multipart/form-data", "application/xml"];
const REFUSED_STYLES = ["matrix", "label", "deepObject"];
const FILE_FIELD = /"format":"binary"|"contentMediaType":"application\/octet-stream"/;
const DOUBTFUL_STYLES = ["spaceDelimited", "pipeDelimited"];

export const isUnsendable = ({ style }: Json): boolean => REFUSED_STYLES.includes(style as string);

export const leaveOut = ({ name }: Bundled): string =>
  `leave the operation out with ${quote(`!${name}`)} in operations`;

/** Repairs an OpenAPI 3 operation for AWS, and reports what cannot be repaired. */
export function fitOperation(operation: Bundled): Json {
  const { body, node, path } = operation;
  if (!path.startsWith("/")) node.site.error(`has the path ${quote(path)}, which must start with /.`);
  const parameters = fitParameters(operation);
  const responses = Object.entries(body.responses as Record<string, Json>).map(([status, response]) => {
    const offered = byMediaType(response.content);
    const custom = [...offered.keys()].find((type) => type.endsWith("+json"));
    const type = MEDIA_TYPES.find((supported) => offered.has(supported));
    if (offered.size > 0 && !type && !custom) operation.leftOut.add("the schemas of binary and text responses");
    const media = offered.get(type ?? custom ?? "");
    return [status, { description: response.description, content: media && { [type ?? JSON_TYPE]: media } }];
  });
  return {
    ...body,
    parameters: parameters.length > 0 ? parameters : undefined,
    requestBody: isRecord(body.requestBody) ? fitRequestBody(body.requestBody, operation) : undefined,
    responses: Object.fromEntries(responses),
  };
}

function fitParameters(operation: Bundled): Json[] {
  const site = operation.node.site.at("parameters");
  const inPath = new Set(operation.path.match(/(?<=\{)[^{}]+(?=\})/g));
  const parameters: Json[] = [];
  for (const parameter of (operation.body.parameters ?? []) as Json[]) {
    const [name, style] = [String(parameter.name), String(parameter.style)];
    if (isUnsendable(parameter)) {
      const fault = `${quote(name)} has the style ${style}, which AWS does not take`;
      if (parameter.in !== "path" && !parameter.required) {
        site.warn(`${fault}, so this optional parameter is left out. To keep it, remove the style.`);
        continue;
      }
      site.error(`${fault}. Remove the style, or ${leaveOut(operation)}.`);
    } else if (DOUBTFUL_STYLES.includes(style) || parameter.content) {
      site.warn(`${quote(name)} has a serialization of its own, which AWS may not follow. Try a call after deploying.`);
    }
    const typed = parameter.content ? parameter : { schema: { type: "string" }, ...parameter };
    if (parameter.in !== "path") parameters.push(typed);
    else if (inPath.delete(name)) parameters.push({ ...typed, required: true });
    else site.error(`${quote(name)} is a path parameter, but the path has no {${name}}. Add it there, or remove it.`);
  }
  const undeclared = [...inPath].map((name) => ({ name, in: "path", required: true, schema: { type: "string" } }));
  return [...parameters, ...undeclared];
}

/** Content by media type, without parameters such as `charset`. A range that includes JSON counts as JSON. */
function byMediaType(content: unknown): Map<string, Json> {
  const types = new Map<string, Json>();
  for (const [written, media] of Object.entries(isRecord(content) ? content : {})) {
    const bare = written.replace(/;.*/s, "").trim().toLowerCase();
    const type = /^(\*\/\*|application\/\*(\+json)?)$/.test(bare) ? JSON_TYPE : bare;
    if (!types.has(type) || bare === type) types.set(type, media as Json);
  }
  return types;
}

function fitRequestBody(requestBody: Json, operation: Bundled): Json | undefined {
  const site = operation.node.site.at("requestBody");
  const offered = byMediaType(requestBody.content);
  const types = [...offered.keys()];
  if (types.length === 0) return undefined;
  const sendAs = (type: string, from = type): Json => ({ ...requestBody, content: { [type]: offered.get(from) } });
  const supported = MEDIA_TYPES.find((type) => offered.has(type));
  if (supported === "multipart/form-data" && FILE_FIELD.test(JSON.stringify(offered.get(supported)))) {
    site.warn(`uploads a file, which AWS cannot send. Use its other fields only, or ${leaveOut(operation)}.`);
  }
  if (supported) return sendAs(supported);
  const custom = types.find((type) => /[+/]json$/.test(type));
  if (custom) {
    site.warn(`is ${custom}, which AWS does not take, so it is sent as ${JSON_TYPE}. Check that the API accepts that.`);
    return sendAs(JSON_TYPE, custom);
  }
  return site.error(
    `is ${types.join(" or ")}, but AWS sends only ${MEDIA_TYPES.join(", ")}. Add one of those, or ${leaveOut(operation)}.`,
  );
}
