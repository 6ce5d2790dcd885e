import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { DocumentError } from "../../dist/tree/document.js";
import { defer } from "../../dist/tree/later.js";
import { Site } from "../../dist/tree/site.js";
import { parseIdl } from "../../dist/tree/tools/smithy/idl/index.js";
import { readSmithy } from "../../dist/tree/tools/smithy/index.js";
import { folderWith } from "../support/folders.mjs";
import { MODELS, modelText } from "../support/smithy.mjs";

const LIBRARY = modelText("library.smithy");
const AST = JSON.parse(modelText("library.json"));
const HEADER = '$version: "2"\nnamespace a\n';

function read(written, files) {
  const site = Site.ofArguments(files ? folderWith(files) : ".");
  return { ...readSmithy(written, site), problems: site.report.problems };
}

function assertOnly(written, pattern, severity = "error") {
  const { problems } = read(written);
  assert.deepEqual(
    problems.map((problem) => problem.severity),
    [severity],
    JSON.stringify(problems),
  );
  assert.match(problems[0].message, pattern);
}

describe("Smithy IDL", () => {
  for (const name of MODELS) {
    it(`gives the AST of Smithy's own tooling for ${name}.smithy, also with a BOM and CRLF`, () => {
      const [text, expected] = [modelText(`${name}.smithy`), JSON.parse(modelText(`${name}.json`))];
      assert.deepEqual(parseIdl(text), expected);
      assert.deepEqual(parseIdl(`\uFEFF${text.replaceAll("\n", "\r\n")}`), expected);
    });
  }

  const FAULTS = [
    ["structure A {\n  b String\n}", /line 4.*column 5: expected ":", but found "String"/],
    ["structur A {}", /line 3.*Did you mean "structure"/],
    ["structure A { b: Strng }", /line 3.*Did you mean "String"/],
    ["@requird string A", /line 3.*Did you mean "required"/],
    ["@restJson1 service A {}", /use aws\.protocols#restJson1/],
    ["use b#Other\nlist A { member: Other }", /line 4.*whole in one file/],
    ["string A\nstring A", /line 4.*defined twice/],
    ['@pattern("\\d") string A', /unknown escape/],
    ['@title("open string A', /line 3.*never ends/],
    ['@title("a") @title("b") string A', /two different values/],
    ["operation A { inptu: A }", /Did you mean "input"/],
    ["map A { key: String }", /must have "key" and "value"/],
    ["structure A { $b }", /leaves out the type of "a#A\$b"/],
    ["structure A {}\napply A$b @required", /line 4.*applies traits to "a#A\$b"/],
    ["structure A {}\nstructure B with [A] {}", /no structure with @mixin/],
    ["@mixin structure A with [A] {}", /include themselves/],
    [`@tags(${"[".repeat(50_000)}`, /more than 100 levels/],
  ];
  for (const [body, pattern] of FAULTS) {
    it(`explains ${JSON.stringify(body.slice(0, 40))}`, () => assertOnly(HEADER + body, pattern));
  }

  it("refuses IDL 1.0", () => assertOnly('$version: "1.0"\nnamespace a', /smithy migrate/));

  it("answers mangled text with a model or a line in it", () => {
    const pieces = fc.constantFrom(
      ...'{}[]():=@$#"\\/\n é',
      '"""',
      "///",
      ":=",
      "with",
      "for",
      "apply",
      "__proto__",
      "",
    );
    const edits = fc.array(fc.tuple(fc.nat(4000), fc.nat(12), pieces), { minLength: 1, maxLength: 3 });
    const mangle = (text, [at, length, piece]) => text.slice(0, at) + piece + text.slice(at + length);
    const texts = MODELS.map((name) => modelText(`${name}.smithy`));
    let refused = 0;
    const property = fc.property(fc.constantFrom(...texts), edits, (original, list) => {
      const text = list.reduce(mangle, original);
      try {
        parseIdl(text);
      } catch (error) {
        assert.ok(error instanceof DocumentError, error.stack);
        assert.ok(error.line >= 1 && error.line <= text.split("\n").length, error.message);
        refused++;
      }
      read(text);
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
    assert.ok(refused > 100);
  });
});

describe("a Smithy model", () => {
  it("reads the same from IDL or JSON, in a file or inline", () => {
    const files = { "api.smithy": LIBRARY, "api.json": `\uFEFF${JSON.stringify(AST)}` };
    for (const written of ["./api.smithy", "api.json", LIBRARY, JSON.stringify(AST), AST]) {
      const { model, tools, problems } = read(written, files);
      assert.deepEqual(problems, []);
      assert.deepEqual(model, AST);
      assert.deepEqual(
        tools.map(({ name }) => name),
        ["EndLoan", "GetBook", "ListBooks", "Ping", "PutBook"],
      );
      assert.deepEqual(tools[1], {
        name: "GetBook",
        description: "Finds one book.",
        inputSchema: { type: "object", properties: { isbn: { type: "string" } }, required: ["isbn"] },
      });
    }
  });

  it("flattens the mixins and apply entries of a JSON AST", () => {
    const id = { target: "smithy.api#String" };
    const traits = { "smithy.api#required": {} };
    const shapes = {
      ...AST.shapes,
      "a#Base": { type: "structure", members: { id }, traits: { "smithy.api#mixin": {} } },
      "a#Item": { type: "structure", members: {}, mixins: [{ target: "a#Base" }] },
      "a#Item$id": { type: "apply", traits },
    };
    const item = { type: "structure", members: { id: { ...id, traits } } };
    assert.deepEqual(read({ smithy: "2.0", shapes }).model.shapes, { ...AST.shapes, "a#Item": item });
  });

  it("keeps the largest long within its type", () => {
    const { model } = read(`${LIBRARY}@range(max: 9223372036854775807) long Large`);
    const { max } = model.shapes["example.library#Large"].traits["smithy.api#range"];
    assert.ok(BigInt(JSON.stringify(max)) < 2n ** 63n && max > 9.2e18);
  });

  it("takes an S3 URI, also as an Output", () => {
    assert.equal(read("s3://models/api.json").s3Uri, "s3://models/api.json");
    const { s3Uri } = read(defer("output"));
    assert.equal(s3Uri.settle(["s3://models/api.json"]), "s3://models/api.json");
    assert.throws(() => s3Uri.settle(["./api.json"]), /must be an S3 URI/);
    assertOnly("s3://models/api.smithy", /only the JSON AST/);
  });

  it("is refused for what AWS does not support", () => {
    assertOnly(LIBRARY.replaceAll("restJson1", "awsJson1_0"), /speaks awsJson1_0/);
    assertOnly(LIBRARY.replace("@restJson1", ""), /no protocol/);
    assertOnly(LIBRARY.replace('@http(method: "GET", uri: "/ping")', ""), /no @http trait on the operation "Ping"/);
    const streaming = "operation Ping { output := { data: Data } }\n@streaming blob Data";
    assertOnly(LIBRARY.replace("operation Ping {}", streaming), /streams, "Ping"/);
    assertOnly(`${LIBRARY}service Second {}`, /2 services/);
    assertOnly(`${LIBRARY}@title("${"x".repeat(10 * 2 ** 20)}") string Long`, /10 MB/);
  });

  it("gets a warning when it is not an AWS service's", () => {
    assertOnly(LIBRARY.replace(/@service.*/, ""), /custom model/, "warning");
  });

  it("is refused when it is something else", () => {
    assertOnly({ openapi: "3.0.0" }, /not a Smithy model/);
    assertOnly("missing.smithy", /does not exist/);
    assertOnly("https://example.com/api.smithy", /never fetched/);
  });

  it("never crashes on a damaged AST", () => {
    const keys = ["type", "traits", "members", "member", "mixins", "input", "operations", "identifiers", "errors"];
    const values = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom([{ target: "a#B" }], { target: "x" }, []));
    const ids = fc.constantFrom(...Object.keys(AST.shapes));
    const property = fc.property(ids, fc.constantFrom(...keys), values, (id, key, value) => {
      const { model, problems } = read({
        ...AST,
        shapes: { ...AST.shapes, [id]: { ...AST.shapes[id], [key]: value } },
      });
      assert.ok(model || problems.length > 0);
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });
});
