import assert from "node:assert/strict";
import { read } from "../support/trees.mjs";

export const VAULT = "arn:aws:bedrock-agentcore:us-east-1:123456789012:token-vault";

export const OK = { 200: { description: "Fine" } };

export const spec = (paths = { "/pets": { get: { operationId: "list", responses: OK } } }, more = {}) => ({
  openapi: "3.0.3",
  info: { title: "Pets", version: "1" },
  servers: [{ url: "https://pets.example.com/v1" }],
  paths,
  ...more,
});

export const json = (schema) => ({ content: { "application/json": { schema } } });
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

/** A spec whose one operation, `add`, takes this body. */
export const posting = (schema, schemas = {}, more = {}) =>
  spec(
    { "/pets": { post: { operationId: "add", requestBody: json(schema), responses: OK } } },
    { components: { schemas }, ...more },
  );

export const readTool = (tool, files) => read({ tools: { api: tool } }, files);

/** The spec as AWS gets it. */
export function sentSpec(result) {
  assert.ok(result.tree, JSON.stringify(result.problems, null, 2));
  return JSON.parse(JSON.stringify(result.tree.gateways[0].tools[0].target.document.content));
}

export const operationIds = ({ paths }) =>
  Object.values(paths).flatMap((item) => Object.values(item).map(({ operationId }) => operationId));

/** A spec of over 1 MB with 500 operations, each with a schema of its own. */
export function largeSpec() {
  const numbers = (count) => Array.from({ length: count }, (_, index) => index);
  const field = (index) => [`field${index}`, { type: "string", description: `Field ${index}. `.repeat(12) }];
  const route = (index) => [
    `/things${index}/{id}`,
    {
      put: {
        operationId: `put${index}`,
        tags: [`group${index % 100}`],
        parameters: [{ name: "id", in: "path", required: true, schema: { type: "string" } }],
        requestBody: json(ref(`Thing${index}`)),
        responses: { 200: { description: "Stored", ...json(ref(`Thing${index}`)) } },
      },
    },
  ];
  const thing = (index) => [
    `Thing${index}`,
    { type: "object", properties: Object.fromEntries(numbers(15).map(field)) },
  ];
  return spec(Object.fromEntries(numbers(500).map(route)), {
    components: { schemas: Object.fromEntries(numbers(500).map(thing)) },
  });
}
