import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { readAiTree } from "../../dist/tree/index.js";
import { assertProblems } from "../support/trees.mjs";
import { OK, json, operationIds, posting, readTool, ref, sentSpec, spec } from "./support.mjs";

const AT = "tools.api.openapi";
const BODY = `${AT}.paths["/pets"].post.requestBody`;
const [STRING, INTEGER] = [{ type: "string" }, { type: "integer" }];
const object = (properties, required) => ({ type: "object", properties, ...(required && { required }) });

function sentBody(openapi) {
  const sent = sentSpec(readTool({ openapi }));
  const { schema } = sent.paths["/pets"].post.requestBody.content["application/json"];
  return schema.$ref ? sent.components.schemas[schema.$ref.split("/").at(-1)] : schema;
}

const YAML = `openapi: 3.0
info: {title: Pets, version: 1.10}
servers:
  - url: http://localhost:3000
  - url: https://{zone}.example.com/{version}/
    variables: {zone: {default: eu}, version: {default: 2.0}}
paths:
  /pets/{id}:
    get:
      parameters:
        - {name: api, in: query, schema: {type: string, enum: [1.0, 2024-01-31], default: 1.0}}
`;

describe("reading an OpenAPI spec", () => {
  it("keeps versions and dates as written, from text and from a file with a BOM and CRLF", () => {
    const sent = sentSpec(readTool({ openapi: YAML }));
    assert.deepEqual(
      sentSpec(readTool({ openapi: "a.yml" }, { "a.yml": `\uFEFF${YAML.replaceAll("\n", "\r\n")}` })),
      sent,
    );
    assert.deepEqual(
      [sent.openapi, sent.info.version, sent.servers],
      ["3.0.0", "1.10", [{ url: "https://eu.example.com/2.0" }]],
    );
    const { operationId, parameters } = sent.paths["/pets/{id}"].get;
    assert.equal(operationId, "get_pets_by_id");
    assert.deepEqual(parameters, [
      { name: "api", in: "query", schema: { type: "string", enum: ["1.0", "2024-01-31"], default: "1.0" } },
      { name: "id", in: "path", required: true, schema: STRING },
    ]);
  });

  it("joins files, each $ref starting from its own file", () => {
    const result = readTool(
      { openapi: "api/main.json" },
      {
        "api/main.json": spec(
          { "/pets": { $ref: "paths/my%20pets.json" } },
          { components: { schemas: { Pet: STRING } } },
        ),
        "api/paths/my pets.json": { post: { requestBody: json({ $ref: "../models.json#/Pet" }), responses: OK } },
        "api/models.json": {
          Pet: object({ tag: { $ref: "#/a~1b" }, name: { $ref: "main.json#/components/schemas/Pet" } }),
          "a/b": INTEGER,
        },
      },
    );
    assert.deepEqual(sentSpec(result).components.schemas, {
      Pet: object({ tag: ref("a_1b"), name: ref("Pet_2") }),
      a_1b: INTEGER,
      Pet_2: STRING,
    });
    assert.equal(result.files.size, 3);
  });

  it("reports a fault once, with the file and line that hold it", () => {
    const models = "Pet:\n  properties:\n    owner:\n      $ref: https://example.com/owner.json\n";
    const body = object({
      a: { $ref: "models.yml#/Pet" },
      b: { allOf: [{ $ref: "models.yml#/Pet" }, object({ owner: {} })] },
    });
    const { problems } = readTool({ openapi: "a.json" }, { "a.json": posting(body), "models.yml": models });
    assert.equal(problems.length, 1);
    assert.match(`${problems[0].file}:${problems[0].line} ${problems[0].message}`, /models\.yml:4 .*never fetched/);
  });

  it("reads the server of an API Gateway export", () => {
    const servers = [{ url: "https://pets.example.com/{basePath}", variables: { basePath: { default: "/prod" } } }];
    assert.equal(
      sentSpec(readTool({ openapi: spec(undefined, { servers }) })).servers[0].url,
      "https://pets.example.com/prod",
    );
  });

  it("upgrades Swagger 2", () => {
    const tags = { name: "tags", in: "query", type: "array", items: STRING };
    const openapi = {
      swagger: 2,
      host: "pets.example.com",
      basePath: "/v2",
      schemes: ["http", "https"],
      parameters: { pet: { name: "pet", in: "body", required: true, schema: { $ref: "#/definitions/Pet" } } },
      definitions: { Pet: object({ name: { ...STRING, "x-nullable": true } }), Unused: STRING },
      paths: {
        "/pets": {
          parameters: [tags],
          post: { parameters: [{ $ref: "#/parameters/pet" }], responses: OK },
          put: { parameters: [{ name: "size", in: "formData", type: "string", enum: ["S"], required: true }] },
        },
      },
    };
    const { servers, paths, components } = sentSpec(readTool({ openapi }));
    assert.deepEqual(servers, [{ url: "https://pets.example.com/v2" }]);
    assert.deepEqual(components.schemas, { Pet: object({ name: { ...STRING, nullable: true } }) });
    const { post, put } = paths["/pets"];
    assert.deepEqual(post.requestBody, { required: true, ...json(ref("Pet")) });
    assert.deepEqual(post.parameters, [
      { name: "tags", in: "query", style: "form", explode: false, schema: { type: "array", items: STRING } },
    ]);
    assert.deepEqual(put.requestBody.content, {
      "application/x-www-form-urlencoded": { schema: object({ size: { ...STRING, enum: ["S"] } }, ["size"]) },
    });
  });

  const operation = (fields) => spec({ "/pets": { post: { operationId: "add", responses: OK, ...fields } } });
  const refusals = {
    "a URL": [{ openapi: "https://example.com/api.json" }, AT, /never fetched/],
    "a missing file": [{ openapi: "./absent.yml" }, AT, /does not exist/],
    "another kind of file": [{ openapi: { name: "package" } }, AT, /not an OpenAPI spec/],
    "a later version": [{ openapi: spec(undefined, { openapi: "3.2.0" }) }, `${AT}.openapi`, /3\.0\.x or 3\.1\.x/],
    "no operations": [{ openapi: spec({}) }, `${AT}.paths`, /no operations/],
    "a relative server": [{ openapi: spec(undefined, { servers: [{ url: "/v1" }] }) }, "tools.api", /needs serverUrl/],
    "a private server": [{ openapi: spec(), serverUrl: "https://0xa000001/" }, "tools.api.serverUrl", /private/],
    "a password in the URL": [
      { openapi: spec(), serverUrl: "https://a:b@example.com" },
      "tools.api.serverUrl",
      /password/,
    ],
    "changing a spec in S3": [{ openapi: "s3://specs/a.json", operations: "a" }, "tools.api.operations", /in S3/],
    "a misspelt operation": [{ openapi: spec(), operations: ["lsit"] }, "tools.api.operations[0]", /mean "list"/],
    "a dangling $ref": [{ openapi: operation({ requestBody: { $ref: "#/a" } }) }, `${BODY}.$ref`, /points to nothing/],
    "a $ref to itself": [
      { openapi: operation({ requestBody: { $ref: "#/paths/~1pets/post/requestBody" } }) },
      BODY,
      /back to itself/,
    ],
    "a binary body": [
      { openapi: operation({ requestBody: { content: { "image/png": {} } } }) },
      BODY,
      /image\/png.*"!add"/,
    ],
    "a serializer": [
      { openapi: operation({ parameters: [{ name: "filter", in: "query", style: "deepObject", required: true }] }) },
      `${AT}.paths["/pets"].post.parameters`,
      /"filter" has the style deepObject/,
    ],
    "one id twice": [
      { openapi: spec({ "/a": { get: { operationId: "x" }, put: { operationId: "x" } } }) },
      `${AT}.paths["/a"].put.operationId`,
      /so does GET \/a/,
    ],
    "a union in a request": [
      { openapi: posting(object({ pet: ref("Pet") }), { Pet: { oneOf: [STRING, object({})] } }) },
      `${AT}.components.schemas.Pet.oneOf`,
      /union.*"!add"/,
    ],
  };
  for (const [name, [tool, path, message]] of Object.entries(refusals)) {
    it(`refuses ${name}`, () => assertProblems(readTool(tool), { [path]: message }));
  }

  it("leaves out what AWS does not take and no request needs, and says so", () => {
    const responses = { 200: { description: "Fine", links: { next: {} }, ...json({ oneOf: [STRING, object({})] }) } };
    const requestBody = {
      content: { "application/octet-stream": {}, "Application/JSON; charset=utf-8": { schema: STRING } },
    };
    const result = readTool({ openapi: operation({ callbacks: { done: {} }, requestBody, responses }) });
    assert.deepEqual(sentSpec(result).paths["/pets"].post, {
      operationId: "add",
      requestBody: json(STRING),
      responses: { 200: { description: "Fine", ...json({}) } },
    });
    const union = `${AT}.paths["/pets"].post.responses.200.content["application/json"].schema.oneOf`;
    assertProblems(result, { [AT]: /callbacks or links/, [union]: /1 place/ }, "warning");
  });

  it("names the security scheme when the tool has no credentials, unless it is optional or NONE is meant", () => {
    const secured = (security) =>
      spec(undefined, { security, components: { securitySchemes: { petKey: { type: "apiKey" } } } });
    const result = readTool({ openapi: secured([{ petKey: [] }]) });
    assertProblems(result, { "tools.api.credentials": /"petKey"/ }, "warning");
    assert.doesNotMatch(JSON.stringify(sentSpec(result)), /security/);
    assert.deepEqual(readTool({ openapi: secured([{ petKey: [] }, {}]) }).problems, []);
    assert.deepEqual(readTool({ openapi: secured([{ petKey: [] }]), credentials: "none" }).problems, []);
  });
});

describe("picking operations", () => {
  const openapi = spec({
    "/a": {
      get: { operationId: "pets/list", tags: ["Pets (beta)"] },
      post: { operationId: "addPet", tags: ["Pets (beta)"] },
    },
    "/b": { get: {}, post: { operationId: "broken", requestBody: json(ref("Absent")) } },
  });
  const picks = [
    [["addPet"], ["addPet"]],
    [["Pets (beta)"], ["pets_list", "addPet"]],
    [
      ["pets/*", "get_?"],
      ["pets_list", "get_b"],
    ],
    [["!broken"], ["pets_list", "addPet", "get_b"]],
    [["*", "!*e*", "addPet"], ["addPet"]],
  ];
  for (const [operations, expected] of picks) {
    it(`takes ${operations.join(", ")}, and ignores faults in the rest`, () => {
      assert.deepEqual(operationIds(sentSpec(readTool({ openapi, operations }))), expected);
    });
  }
});

describe("an OpenAPI spec's schemas", () => {
  it("merges allOf, keeping the narrower of two constraints", () => {
    const Base = object({ id: { type: "number", minimum: 1, maximum: 9 } }, ["id"]);
    const schema = { allOf: [ref("Base"), object({ id: { ...INTEGER, minimum: 3 }, name: STRING }, ["name"])] };
    assert.deepEqual(
      sentBody(posting(schema, { Base })),
      object({ id: { ...INTEGER, minimum: 3, maximum: 9 }, name: STRING }, ["name", "id"]),
    );
  });

  it("makes a merged bound exclusive only if the narrower one was", () => {
    const merged = (...allOf) => sentBody(posting({ ...INTEGER, allOf }));
    const [above0, from5] = [{ minimum: 0, exclusiveMinimum: true }, { minimum: 5 }];
    assert.deepEqual(merged(above0, from5), { ...INTEGER, minimum: 5 });
    assert.deepEqual(merged(from5, above0), { ...INTEGER, minimum: 5 });
    const [upTo9, below9] = [false, true].map((exclusiveMaximum) => ({ maximum: 9, exclusiveMaximum }));
    assert.deepEqual(merged(upTo9, below9), { ...INTEGER, ...below9 });
    assert.deepEqual(merged({ maximum: 20, exclusiveMaximum: false }, below9), { ...INTEGER, ...below9 });
  });

  it("keeps the digits of a text's values in any part of an allOf", () => {
    const openapi = JSON.stringify(posting({ allOf: [STRING, { enum: ["@"] }] }), null, 1).replace(
      '"@"',
      "01234, 1.10",
    );
    assert.deepEqual(sentBody(openapi), { ...STRING, enum: ["01234", "1.10"] });
  });

  it("leaves out enums that exclude each other, and says so", () => {
    const openapi = posting({ ...STRING, allOf: [{ enum: ["pet"] }, { enum: ["cat"] }] });
    assert.deepEqual(sentBody(openapi), STRING);
    assert.match(JSON.stringify(readTool({ openapi }).problems), /no value in common/);
  });

  it("warns once of ids that many models refuse", () => {
    const operation = (operationId) => ({ operationId, responses: OK });
    const openapi = spec({ "/books": { get: operation("books.list"), post: operation("books.create") } });
    const expected = { [`${AT}.paths["/books"].get.operationId`]: /many models and clients refuse.* 1 more\.$/ };
    assertProblems(readTool({ openapi }), expected, "warning");
  });

  it("reduces the unions that are one shape", () => {
    const [nullable, choice] = [{ anyOf: [STRING, { type: "null" }] }, { oneOf: [{ const: 1 }, { const: 2 }] }];
    assert.deepEqual(sentBody(posting(nullable)), { ...STRING, nullable: true });
    assert.deepEqual(sentBody(posting(nullable, {}, { openapi: "3.1.0" })), { type: ["string", "null"] });
    assert.deepEqual(sentBody(posting(choice)), { enum: [1, 2] });
    assert.equal(
      sentBody(posting({ oneOf: [{ required: ["a"] }, { required: ["b"] }] })).description,
      "Give exactly one of: a; b.",
    );
  });

  it("tells a model of a union of single values, as FastAPI and Spring write them", () => {
    const decimal = { anyOf: [{ type: "number" }, { pattern: "^[0-9.]+$", type: "string" }] };
    const description = `Matches one of: ${JSON.stringify(decimal.anyOf)}.`;
    assert.deepEqual(sentBody(posting(decimal)), { description });
    assert.deepEqual(sentBody(posting(decimal, {}, { openapi: "3.1.0" })), { type: ["number", "string"], description });
  });

  it("keeps the shape of a field that can be cleared, and leaves out an optional deepObject", () => {
    const address = object({ city: STRING });
    const openapi = posting({ anyOf: [address, { type: "string", enum: [""] }] });
    const range = { anyOf: [object({ gt: STRING }), STRING] };
    openapi.paths["/pets"].post.parameters = [{ name: "created", in: "query", style: "deepObject", schema: range }];
    const result = readTool({ openapi });
    const { parameters, requestBody } = sentSpec(result).paths["/pets"].post;
    assert.deepEqual([parameters, requestBody], [undefined, json(address)]);
    const warnings = {
      [`${AT}.paths["/pets"].post.parameters`]: /"created".*is left out/,
      [`${BODY}.content["application/json"].schema.anyOf`]: /cannot send that/,
    };
    assertProblems(result, warnings, "warning");
  });

  it("sends keywords with values of their own type", () => {
    const written = { type: "Integer", title: null, minimum: "1", maximum: "n/a", default: null };
    assert.deepEqual(sentBody(posting(written)), { type: "integer", default: null, minimum: 1 });
    const at = `${BODY}.content["application/json"].schema.maximum`;
    assertProblems(readTool({ openapi: posting(written) }), { [at]: /not a number/ }, "warning");
  });

  it("derives names for ids in another alphabet", () => {
    const openapi = spec({ "/pets": { get: { operationId: "列表" }, post: { operationId: "添加" } } });
    assert.deepEqual(operationIds(sentSpec(readTool({ openapi }))), ["get_pets", "post_pets"]);
  });

  it("lets a union stand in a property that only responses have", () => {
    const schema = object({ owner: { readOnly: true, oneOf: [STRING, object({})] } });
    assert.deepEqual(sentBody(posting(schema)), object({ owner: { readOnly: true } }));
  });

  it("takes a subtype of a union as that subtype", () => {
    const Pet = { ...object({ kind: STRING }), oneOf: [ref("Cat"), ref("Dog")] };
    const schemas = { Pet, Cat: { allOf: [ref("Pet"), object({ lives: INTEGER })] }, Dog: { allOf: [ref("Pet")] } };
    assert.deepEqual(sentBody(posting(ref("Cat"), schemas)), object({ kind: STRING, lives: INTEGER }));
  });

  it("does not mistake property names and examples for keywords", () => {
    const schema = { ...object({ oneOf: STRING, $ref: STRING }), example: { $ref: "elsewhere" } };
    assert.deepEqual(sentBody(posting(schema)), schema);
  });

  it("keeps recursion with a warning, and outlines the tool's arguments", () => {
    const Tree = object({ size: INTEGER, left: { allOf: [ref("Tree"), { required: ["size"] }] } });
    const result = readTool({ openapi: posting(ref("Tree"), { Tree }) });
    assertProblems(result, { [`${AT}.paths["/pets"].post`]: /contains itself/ }, "warning");
    const [{ name, inputSchema }] = result.tree.gateways[0].tools[0].tools;
    assert.deepEqual(
      [name, inputSchema.properties.left.properties],
      ["add", { left: { type: "object" }, size: INTEGER }],
    );
  });

  it("does not multiply schemas that each use the next twice", () => {
    const twice = (next) =>
      object({ a: { allOf: [ref(next), { required: ["a"] }] }, b: { anyOf: [ref(next), { type: "null" }] } });
    const schemas = Object.fromEntries(
      Array.from({ length: 200 }, (_, level) => [`L${level}`, twice(`L${level + 1}`)]),
    );
    const sent = sentSpec(readTool({ openapi: posting(ref("L0"), { ...schemas, L200: object({}) }) }));
    assert.equal(Object.keys(sent.components.schemas).length, 401);
  });

  it("yields no composition and no dangling $ref, and keeps every property", () => {
    const names = ["A", "B", "C"];
    const { schema } = fc.letrec((tie) => ({
      schema: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(...names).map(ref),
        fc.dictionary(fc.constantFrom("x", "y", "z"), tie("schema"), { noNullPrototype: true }).map(object),
        fc.array(tie("schema"), { minLength: 1, maxLength: 2 }).map((allOf) => ({ allOf })),
      ),
    }));
    const propertiesOf = (node, schemas, seen = new Set()) => {
      if (seen.has(node)) return [];
      seen.add(node);
      const parts = node.$ref ? [schemas[node.$ref.at(-1)]] : (node.allOf ?? []);
      return [...Object.keys(node.properties ?? {}), ...parts.flatMap((part) => propertiesOf(part, schemas, seen))];
    };
    const property = fc.property(fc.record({ A: schema, B: schema, C: schema }), (schemas) => {
      const sent = sentSpec(readTool({ openapi: posting(ref("A"), schemas) }));
      const text = JSON.stringify(sent);
      assert.doesNotMatch(text, /allOf/);
      for (const [, name] of text.matchAll(/#\/components\/schemas\/([^"]+)/g))
        assert.ok(sent.components.schemas[name]);
      assert.deepEqual(
        new Set(Object.keys(sent.components.schemas.A.properties ?? {})),
        new Set(propertiesOf(schemas.A, schemas)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it("answers a spec with any value replaced by junk with a result or problems, never a crash", () => {
    const parameters = [
      { name: "q", in: "query", type: "array", items: STRING, schema: { enum: ["a"], type: "string" } },
    ];
    const responses = {
      200: { description: "Fine", schema: STRING, ...json({ anyOf: [ref("Pet"), { type: "null" }] }) },
    };
    const post = {
      tags: ["a"],
      security: [{ key: [] }],
      consumes: ["application/json"],
      parameters,
      responses,
      requestBody: json(ref("Pet")),
    };
    const components = {
      schemas: { Pet: { allOf: [object({ a: STRING }, ["a"])] } },
      securitySchemes: { key: { type: "apiKey" } },
    };
    const modern = spec({ "/pets": { post } }, { components });
    const variants = (value, junk) =>
      typeof value !== "object"
        ? [junk]
        : [
            junk,
            ...Object.entries(value).flatMap(([key, part]) =>
              variants(part, junk).map((changed) => Object.assign(structuredClone(value), { [key]: changed })),
            ),
          ];
    for (const base of [modern, { ...modern, swagger: "2.0" }]) {
      for (const openapi of [null, 7, "text", [null], {}].flatMap((junk) => variants(base, junk).slice(1))) {
        const { tree, problems } = readAiTree({ tools: { api: { openapi, operations: "*" } } }, ".");
        assert.ok(tree ? tree.gateways[0].tools[0].tools[0].inputSchema : problems.length > 0);
      }
    }
  });
});
