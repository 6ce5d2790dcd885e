import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { z } from "zod";
import { defer } from "../../dist/tree/later.js";
import { Site } from "../../dist/tree/site.js";
import { readToolSchema } from "../../dist/tree/tools/tool-schema.js";
import { folderWith } from "../support/folders.mjs";
import { SCHEMA, assertProblems } from "../support/trees.mjs";

const [SAY] = SCHEMA;
const text = { type: "string" };
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const object = (properties, more) => ({ type: "object", properties, ...more });
const described = (type, description) => ({ type, description });

function read(written, files) {
  const site = Site.ofArguments(files ? folderWith(files) : ".");
  return { tools: readToolSchema(written, site), problems: site.report.problems };
}

const readSchema = (inputSchema) => read({ ...SAY, inputSchema });

function convert(schema) {
  const { tools, problems } = readSchema(schema);
  assert.deepEqual(problems, []);
  return tools[0].inputSchema;
}

const $defs = {
  Unit: { title: "Unit", enum: ["c", "f"], type: "string", default: "f" },
  Place: object({ city: { title: "City", type: "string" } }, { title: "Place", required: ["city"] }),
};
const PLACE = object({ city: text }, { required: ["city"] });

describe("a tool's schema", () => {
  it("names values with the digits that were written, in a file and in text", () => {
    const written = `name: say
description: Says.
inputSchema:
  properties:
    zip: { type: string, enum: [01234, 1.10], default: 01234 }
    id: { type: integer, enum: [1234567890123456789, 7] }`;
    for (const { tools, problems } of [read(written), read("tools.yml", { "tools.yml": written })]) {
      assertProblems({ problems }, { "inputSchema.properties.id.enum[0]": /more digits/ }, "warning");
      assert.deepEqual(tools[0].inputSchema.properties, {
        id: described("integer", 'One of: "1234567890123456789", 7.'),
        zip: described("string", 'One of: "01234", "1.10". Default: "01234".'),
      });
    }
  });

  const CONVERTED = {
    "a Pydantic 2 optional": [{ anyOf: [ref("Place"), { type: "null" }], default: null }, PLACE],
    "a Pydantic 1 reference": [
      { allOf: [ref("Unit")], default: "c", description: "The unit" },
      described("string", 'The unit. One of: "c", "f". Default: "c".'),
    ],
    "a title that says something": [{ title: "Days ahead", type: "integer" }, described("integer", "Days ahead")],
    "a type list": [{ type: ["string", "null"], format: "date" }, described("string", "Format: date. May be null.")],
    "a Zod 3 optional": [{ anyOf: [{ not: {} }, text] }, text],
    "a union of literals": [{ anyOf: [{ const: 1 }, { const: 2 }] }, described("integer", "One of: 1, 2.")],
    "a union of numbers": [{ anyOf: [{ type: "integer" }, { type: "number" }] }, { type: "number" }],
    "documented choices": [
      { oneOf: [{ const: "a", title: "All" }, { const: "b" }] },
      described("string", 'Matches exactly one of: [{"const":"a","title":"All"},{"const":"b"}].'),
    ],
    "alternative requirements": [
      object({ a: text }, { anyOf: [{ required: ["a"] }, { minProperties: 2 }] }),
      object({ a: text }, { description: 'Matches at least one of: [{"required":["a"]},{"minProperties":2}].' }),
    ],
    allOf: [
      { allOf: [ref("Place"), { properties: { city: { maxLength: 9 }, zip: text }, required: ["zip"] }] },
      object({ city: described("string", "Maximum length: 9."), zip: text }, { required: ["city", "zip"] }),
    ],
    "a map": [
      { additionalProperties: { $ref: "#/$defs/Place/properties/city" } },
      described("object", 'Other properties match: {"title":"City","type":"string"}.'),
    ],
    "a tuple": [{ items: [text] }, described("array", 'Items, in order, match: [{"type":"string"}].')],
    "a list of anything": [{ type: "array", items: {} }, { type: "array" }],
    "bounds without a type": [{ minimum: 0, exclusiveMaximum: 1 }, described("number", "Minimum: 0. Less than: 1.")],
    "a bound written as text": [{ maxLength: "5" }, described("string", "Maximum length: 5.")],
    "a false default": [{ default: false }, described("boolean", "Default: false.")],
    "unset keywords and capitals": [{ type: "String", description: null, items: null, "x-order": 1 }, text],
    "required on the property": [{ properties: { city: { ...text, required: true } } }, PLACE],
  };
  for (const [name, [written, expected]] of Object.entries(CONVERTED)) {
    it(`converts ${name}`, () =>
      assert.deepEqual(convert({ properties: { p: written }, $defs }), object({ p: expected })));
  }

  it("converts what Zod emits", () => {
    const schema = z.object({
      days: z.int().min(1).default(3).describe("How far ahead"),
      unit: z.enum(["c", "f"]).nullable(),
      stock: z.record(z.enum(["a"]), z.number()).optional(),
    });
    assert.deepEqual(convert(z.toJSONSchema(schema, { io: "input" })), {
      type: "object",
      properties: {
        days: described("integer", "How far ahead. Minimum: 1. Default: 3."),
        stock: described(
          "object",
          'Keys match: {"enum":["a"],"type":"string"}. Other properties match: {"type":"number"}. Required keys: "a".',
        ),
        unit: described("string", 'One of: "c", "f". May be null.'),
      },
      required: ["unit"],
    });
  });

  const REFUSED = {
    "a true union": [{ anyOf: [{ const: "auto" }, { type: "number" }] }, ".anyOf", /union of number and string/],
    "a union of objects": [{ oneOf: [ref("Place"), object({ a: text })] }, ".oneOf", /different objects/],
    "a list of types": [{ type: ["number", "boolean"] }, "", /union of boolean and number/],
    recursion: [{ items: { $ref: "#" } }, ".items.$ref", /recursive/],
    "a dangling reference": [ref("Palace"), ".$ref", /names no schema/],
    "a remote reference": [{ $ref: "https://example.com/a.json" }, ".$ref", /into this schema/],
    "a contradiction": [{ allOf: [text, { type: "number" }] }, "", /no value/],
    "a mistyped keyword": [{ ...text, maxLenght: 3 }, ".maxLenght", /Did you mean "maxLength"/],
    "a bound that is no number": [{ maximum: "n/a" }, ".maximum", /must be a number/],
    "a mistyped type": [{ type: "strng" }, ".type", /Did you mean "string"/],
    "a misplaced property": [{ type: "object", city: text }, ".city", /under properties/],
    "an absent required property": [object({ city: text }, { required: ["ctiy"] }), ".required[0]", /mean "city"/],
  };
  for (const [name, [written, path, pattern]] of Object.entries(REFUSED)) {
    it(`refuses ${name}, with its path`, () => {
      assertProblems(readSchema({ properties: { p: written }, $defs }), {
        [`inputSchema.properties.p${path}`]: pattern,
      });
    });
  }

  const price = { type: "string", pattern: "^[0-9.]+$" };
  const AS_TEXT = {
    "a decimal": [{ anyOf: [{ type: "number" }, price] }, ".anyOf", described("string", "Pattern: /^[0-9.]+$/.")],
    "text or a flag": [{ type: ["string", "boolean"] }, "", text],
    "a value of any type": [{ description: "Anything" }, "", described("string", "Anything")],
  };
  for (const [name, [written, path, expected]] of Object.entries(AS_TEXT)) {
    it(`declares ${name} as text in arguments, and refuses it in a result`, () => {
      const result = readSchema(object({ p: written }));
      assert.deepEqual(result.tools[0].inputSchema.properties.p, expected);
      assertProblems(result, { [`inputSchema.properties.p${path}`]: /will send text/ }, "warning");
      assertProblems(read({ ...SAY, outputSchema: object({ p: written }) }), {
        [`outputSchema.properties.p${path}`]: /union|needs a type/,
      });
    });
  }

  it("declares an argument that is one item or a list as the list", () => {
    const list = { type: "array", items: text };
    const { tools, problems } = readSchema(object({ p: { anyOf: [text, list] } }));
    assert.deepEqual([tools[0].inputSchema.properties.p, problems], [list, []]);
  });

  it("reports a definition's fault once, where it is written", () => {
    const schema = { properties: { a: ref("Bad"), b: ref("Bad") }, $defs: { Bad: { type: "text" } } };
    assertProblems(readSchema(schema), { "inputSchema.$defs.Bad.type": /not a type/ });
  });

  it("keeps an unknown keyword, with a warning", () => {
    const result = readSchema(object({ p: { type: "number", measuredIn: "kg" } }));
    assertProblems(result, { "inputSchema.properties.p.measuredIn": /added to the description/ }, "warning");
    assert.equal(result.tools[0].inputSchema.properties.p.description, 'measuredIn: "kg".');
  });

  it("has an object at the root of its input", () => {
    assert.deepEqual(convert({}), { type: "object" });
    assertProblems(readSchema(text), { inputSchema: /must be an object/ });
  });

  it("folds into a description that is an Output", () => {
    const { p } = convert(object({ p: { description: defer("first"), enum: [defer("second")], ...text } })).properties;
    assert.equal(p.description.settle(["The stage", "dev"]), 'The stage. Must be: "dev".');
  });

  it("refuses references that multiply or never end", () => {
    const chain = (length, link) => {
      const levels = Array.from({ length }, (_, index) => [index, link(ref(index + 1))]);
      return readSchema({ ...ref(0), $defs: { ...Object.fromEntries(levels), [length]: object({}) } });
    };
    assertProblems(
      chain(40, (next) => object({ a: next, b: next })),
      { "": /too large/ },
    );
    assertProblems(
      chain(40, (next) => ({ allOf: [next, next] })),
      { "": /too large/ },
    );
    assertProblems(
      chain(5000, (next) => next),
      { "inputSchema.$defs.99.$ref": /levels deep/ },
    );
  });
});

describe("a list of tools", () => {
  it("may be one tool, a tools/list result or its reply, as data, text or a file", () => {
    const yaml = `name: say\ndescription: Repeats a text.\ninput_schema: ${JSON.stringify(SAY.inputSchema)}\n`;
    const reply = { jsonrpc: "2.0", id: 1, result: { tools: [{ ...SAY, outputSchema: null, _meta: {} }] } };
    for (const written of [SAY, { tools: SCHEMA }, reply, JSON.stringify(reply), yaml, "tools.yml"]) {
      assert.deepEqual(read(written, { "tools.yml": yaml }), { tools: SCHEMA, problems: [] });
    }
  });

  it("tells a model of MCP's annotations", () => {
    const { tools } = read({ ...SAY, annotations: { destructiveHint: true, readOnlyHint: false } });
    assert.equal(tools[0].description, "Repeats a text. May delete or overwrite data.");
  });

  it("is checked for names, keys and size", () => {
    assertProblems(read([SAY, SAY, { name: "b", description: "", inputSchem: {} }, { name: "c", title: "C" }]), {
      "[1].name": /earlier tool/,
      "[2].description": /must be text/,
      "[2].inputSchem": /Did you mean "inputSchema"/,
      "[3].inputSchema": /required/,
    });
    const page = { tools: [{ ...SAY, name: "say it" }], nextCursor: "2" };
    assertProblems(read(page), { "tools[0].name": /clients refuse/, nextCursor: /more tools/ }, "warning");
    assertProblems(read({ ...SAY, description: "é".repeat(6 * 2 ** 20) }), { "": /10 MB/ });
  });
});

describe("any schema", () => {
  const OPTIONS = { seed: 4, numRuns: 200 };
  const KEYWORDS = ["type", "description", "properties", "required", "items"];
  const TYPES = ["string", "number", "integer", "boolean", "object", "array"];
  const names = fc.oneof(
    fc.constantFrom("__proto__", "constructor", "$ref", "enum", "title", ...KEYWORDS),
    fc.string(),
  );
  const mapOf = (keys, values) => fc.array(fc.tuple(keys, values), { maxLength: 4 }).map(Object.fromEntries);
  const { accepted, root } = fc.letrec((tie) => ({
    accepted: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(fc.constantFrom(...TYPES), fc.string({ minLength: 1 })).map((pair) => described(...pair)),
      tie("accepted").map((items) => ({ type: "array", items })),
      tie("root"),
    ),
    root: mapOf(names, tie("accepted")).map((map) => object(map, { required: Object.keys(map).slice(1) })),
  }));

  function assertInSubset(node) {
    assert.ok(TYPES.includes(node.type) && Object.keys(node).every((key) => KEYWORDS.includes(key)));
    assert.ok(node.description === undefined || typeof node.description === "string");
    assert.ok((node.required ?? []).every((name) => Object.hasOwn(node.properties, name)));
    [...Object.values(node.properties ?? {}), ...(node.items ? [node.items] : [])].forEach(assertInSubset);
  }

  const mapChildren = (node, change) => ({
    ...node,
    ...(node.items && { items: change(node.items) }),
    ...(node.properties && {
      properties: Object.fromEntries(Object.entries(node.properties).map(([name, child]) => [name, change(child)])),
    }),
  });
  const outline = (node) => ({ ...mapChildren(node, outline), description: undefined });

  function reversed(value) {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(reversed);
    return Object.fromEntries(
      Object.entries(value)
        .map(([key, item]) => [key, reversed(item)])
        .reverse(),
    );
  }

  it("passes unchanged if AWS takes it", () => {
    fc.assert(
      fc.property(root, (schema) => assert.deepEqual(convert(schema), schema)),
      OPTIONS,
    );
  });

  it("keeps every property, however it is wrapped and in whatever order its keys come", () => {
    const property = fc.property(accepted, fc.infiniteStream(fc.nat(4)), (plain, choices) => {
      const definitions = [];
      const wrappers = [
        (node) => ref(definitions.push(node) - 1),
        (node) => ({ anyOf: [node, { type: "null" }] }),
        ({ type, ...rest }) => ({ allOf: [{ type }, rest] }),
        (node) => ({ ...node, type: [node.type, "null"] }),
        (node) => ({ ...node, deprecated: true, default: { b: 1, a: 2 } }),
      ];
      const wrap = (node) => wrappers[choices.next().value](mapChildren(node, wrap));
      const schema = object({ p: wrap(plain) }, { $defs: { ...definitions } });
      const converted = convert(schema);
      assertInSubset(converted);
      assert.deepEqual(outline(converted.properties.p), outline(plain));
      assert.equal(JSON.stringify(convert(reversed(schema))), JSON.stringify(converted));
    });
    fc.assert(property, OPTIONS);
  });

  it("is converted to AWS's subset or refused, whatever it holds", () => {
    const keys = fc.constantFrom(
      ...KEYWORDS,
      ..."$ref anyOf allOf enum const default not pattern minimum toString".split(" "),
    );
    const { junk } = fc.letrec((tie) => ({
      junk: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(...TYPES, null, true, false, 1, "#", "#/properties", "#/%", "#/type/x", text),
        fc.array(tie("junk"), { maxLength: 3 }),
        mapOf(keys, tie("junk")),
      ),
    }));
    const property = fc.property(mapOf(keys, junk), (schema) => {
      const { tools, problems } = readSchema(schema);
      if (!problems.some(({ severity }) => severity === "error")) assertInSubset(tools[0].inputSchema);
    });
    fc.assert(property, { ...OPTIONS, numRuns: 2000 });
  });
});
