import type { Bundled } from "./bundle";
import type { Json, Node } from "./node";

type Upgrade = (document: Json) => { paths: Record<string, { post: Json }> };

const FORMS = ["application/x-www-form-urlencoded", "multipart/form-data"];

/** An operation of a Swagger 2 spec as OpenAPI 3.0 has it. */
export function upgradeOperation({ body, node }: Bundled, spec: Node): Json {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Reading is synchronous, and few specs need this.
  const library = require("@scalar/openapi-upgrader/2.0-to-3.0") as { upgradeFromTwoToThree: Upgrade };
  const typesOf = (key: string): string[] => {
    const types = [node.fields[key] ?? spec.fields[key] ?? []].flat().map(String);
    return types.length > 0 ? types : ["application/json"];
  };
  const all = body.parameters as Json[];
  const fields = all.filter((parameter) => parameter.in === "formData");
  const forms = typesOf("consumes").filter((type) => FORMS.some((form) => type.startsWith(form)));
  const post = {
    ...body,
    parameters: fields.length > 0 ? [...all.filter((parameter) => !fields.includes(parameter)), formBody(fields)] : all,
    consumes: fields.length === 0 ? typesOf("consumes") : forms.length > 0 ? forms : FORMS.slice(0, 1),
    produces: typesOf("produces"),
  };
  return library.upgradeFromTwoToThree({ swagger: "2.0", paths: { "/": { post } } }).paths["/"]?.post ?? {};
}

/** The library's own conversion of form fields loses their `enum`, `items` and bounds. */
function formBody(fields: Json[]): Json {
  const ownKeys = ["name", "in", "required", "collectionFormat"];
  const schemaOf = (field: Json): Json =>
    Object.fromEntries(Object.entries(field).filter(([key]) => !ownKeys.includes(key)));
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)]));
  const schema = { type: "object", properties, ...(required.length > 0 && { required }) };
  return { name: "body", in: "body", required: required.length > 0, schema };
}
