import { ROOTS } from "../../dist/tree/definition/index.js";
import { readAiTree } from "../../dist/tree/index.js";
import { SCHEMA, lambdaArn, read } from "../support/trees.mjs";
import { json, posting, ref, spec } from "../targets/support.mjs";
import { copy, placesIn } from "./mutations.mjs";
import { OPENAPI, TOOLS, TREE, sampleFolder } from "./samples.mjs";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const mapOf = (count, make) => Object.fromEntries(many(count, make));
const file = (text) => read({ file: "ai.yml" }, { "ai.yml": text });
const tool = (settings, files) => read({ tools: { api: settings } }, files);
const lambda = (toolSchema) => ({ function: lambdaArn("a"), toolSchema });
const taking = (inputSchema) => tool(lambda({ ...SCHEMA[0], inputSchema }));
const smithy = (body) => tool({ smithy: `$version: "2"\nnamespace a\n${body}` });

const ALIAS_BOMB = `a0: &a0 [x]\n${many(40, (at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`).join("")}`;
const MERGE_BOMB = `a0: &a0 {k: x}\n${many(3000, (at) => `a${at + 1}: &a${at + 1} {<<: *a${at}, k${at}: x}\n`).join("")}`;
const DEEP = "[".repeat(100_000) + "]".repeat(100_000);
const WIDE = 200_000;
const FAULTS = 10_000;

const doubling = (refer) =>
  mapOf(41, (at) => [
    `S${at}`,
    at === 40 ? { type: "string" } : { properties: { a: refer(at + 1), b: refer(at + 1) } },
  ]);

/** Texts on which a careless pattern backtracks, in every place that takes one. */
function withHostileTexts(original, shape, readData) {
  const runs = ["a", " ", "a.", "a/", "*a", "{a", "${a:", "\n", "(", "-"].map(
    (run) => `${run.repeat(100_000 / run.length)}\0!`,
  );
  const isText = ({ value }) => typeof value === "string";
  const count = placesIn(original, shape).filter(isText).length;
  // Every seventh place at once: few enough reads, and few faults that hide another.
  for (const [run, phase] of runs.flatMap((text) => many(Math.min(7, count), (at) => [text, at]))) {
    const data = copy(original);
    const places = placesIn(data, shape).filter(isText);
    for (const { container, key, value } of places.filter((_, at) => at % 7 === phase)) container[key] = value + run;
    readData(data);
  }
  return readData(original);
}

/** Each reads something huge or hostile, and has the pattern of its first error, if there is one. */
export const CASES = {
  "an oversized file": [() => file(`ai: {}\n#${"x".repeat(33 * 2 ** 20)}`), /larger than 32 MB/],
  "a deeply nested file": [() => file(`ai: ${DEEP}`), /nest/],
  "an alias bomb": [() => file(`${ALIAS_BOMB}ai: {tags: *a40}`), /Use fewer aliases/],
  "a merge bomb": [() => file(`${MERGE_BOMB}ai: {}`), /merge/i],
  "an alias bomb in a spec": [() => tool({ openapi: "a.yml" }, { "a.yml": ALIAS_BOMB }), /Use fewer aliases/],
  "a variable bomb": [
    () => {
      const custom = mapOf(60, (at) => [`a${at}`, at === 59 ? "x" : `\${self:custom.a${at + 1}}`.repeat(2)]);
      return file({ custom, ai: { tags: { a: "${self:custom.a0}" } } });
    },
    /Use fewer/,
  ],
  "deeply nested variables": [() => file({ ai: { tags: { a: "${self:".repeat(WIDE) } } }), /Flatten/],
  "a $ref bomb in a tool": [
    () => taking({ $ref: "#/$defs/S0", $defs: doubling((at) => ({ $ref: `#/$defs/S${at}` })) }),
    /too large/,
  ],
  "a $ref bomb in a spec": [
    () =>
      tool({
        openapi: posting(
          ref("S0"),
          doubling((at) => ref(`S${at}`)),
        ),
      }),
  ],
  "deeply nested Smithy": [() => smithy(`@tags(${DEEP})\nstring A`), /nest/],
  "a very wide allOf in a spec": [
    () => tool({ openapi: posting({ allOf: many(WIDE, () => ({})) }) }),
    /more than 1000 schemas/,
  ],
  "a long chain of $refs": [
    () => {
      const chain = mapOf(FAULTS, (at) => [`S${at}`, at === FAULTS - 1 ? {} : ref(`S${at + 1}`)]);
      return tool({ openapi: posting(ref("S0"), chain) });
    },
    /more than 1000 schemas/,
  ],
  "many operations that share many schemas and a union": [
    () => {
      const schemas = mapOf(FAULTS, (at) => [`S${at}`, { properties: { next: ref(`S${at + 1}`) } }]);
      schemas[`S${FAULTS}`] = { oneOf: [{ type: "string" }, { type: "object" }] };
      const paths = mapOf(1000, (at) => [`/p${at}`, { post: { requestBody: json(ref("S0")) } }]);
      return tool({ openapi: spec(paths, { components: { schemas } }) });
    },
    /union/,
  ],
  "many paths that give one name": [
    () => tool({ openapi: spec(mapOf(2 * FAULTS, (at) => [`/a/${String.fromCodePoint(0x4e00 + at)}`, { get: {} }])) }),
    /AWS takes 1000/,
  ],
  "a glob that backtracks": [
    () =>
      tool({ openapi: spec({ "/a": { get: { operationId: "a".repeat(60) } } }), operations: `${"*a".repeat(20)}b` }),
    /four stars/,
  ],
  "many mistyped references": [
    () => {
      const tools = mapOf(FAULTS, (at) => [`a-tool-of-the-shop-${at}`, lambda(SCHEMA)]);
      return read({ tools, gateways: mapOf(FAULTS, (at) => [`g${at}`, { tools: [`a-tool-of-the-shop_${at}`] }]) });
    },
    /Did you mean/,
  ],
  "many absent required properties": [
    () => {
      const properties = mapOf(2 * FAULTS, (at) => [`property${at}`, { type: "string" }]);
      return taking({ properties, required: many(2 * FAULTS, (at) => `propertu${at}`) });
    },
    /not among the properties/,
  ],
  "many faults in a file": [
    () =>
      file(
        `ai:\n  memory:\n${many(FAULTS, (at) => `    m${at}: { expiraton: 1, description: "\${env:NO_${at}}" }\n`).join("")}`,
      ),
    /has no value/,
  ],
  "10,000 tools": [
    () => {
      const tools = mapOf(10_000, (at) => [`t${at}`, lambda(SCHEMA)]);
      const gateways = mapOf(200, (at) => [`g${at}`, { tools: many(50, (own) => `t${at * 50 + own}`) }]);
      return file({ ai: { tools, gateways } });
    },
  ],
  "hostile texts in a tree": [() => withHostileTexts(TREE, ROOTS.Ai, (tree) => readAiTree(tree, sampleFolder))],
  "hostile texts in a spec": [() => withHostileTexts(OPENAPI, undefined, (openapi) => tool({ openapi }))],
  "hostile texts in a tool": [() => withHostileTexts(TOOLS, undefined, (tools) => tool(lambda(tools)))],
};
