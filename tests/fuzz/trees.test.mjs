import assert from "node:assert/strict";
import fs from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { describe, it } from "mocha";
import { ROOTS } from "../../dist/tree/definition/index.js";
import { readAiTree } from "../../dist/tree/index.js";
import { deploy } from "../support/deploy.mjs";
import { writeFiles } from "../support/folders.mjs";
import { modelText } from "../support/smithy.mjs";
import { lambdaArn } from "../support/trees.mjs";
import { garbled, mutate } from "./mutations.mjs";
import { FILE, OPENAPI, TOOLS, TREE, sampleFolder as folder, sampleText } from "./samples.mjs";

/** FUZZ_SEED picks other cases. */
const seed = Number(process.env.FUZZ_SEED ?? 1);

/** Reading never throws, gives a tree or an error, and quotes no secret. */
function isAccepted(args) {
  const { tree, problems } = readAiTree(args, folder);
  assert.notEqual(
    Boolean(tree),
    problems.some(({ severity }) => severity === "error"),
  );
  for (const { message } of problems) assert.doesNotMatch(message, /hush|\[object Object\]/);
  return Boolean(tree);
}

const inTool = (settings) => (data) => ({ tools: { api: settings(data) } });

function inFile(content) {
  writeFiles(folder, { "ai.yml": content });
  return { file: "ai.yml", references: { Note: "a" } };
}

const SERVICE = {
  service: "shop",
  provider: { name: "aws", timeout: "${self:custom.seconds, 9}", tags: { stage: "${sls:stage}" }, iam: { role: {} } },
  custom: { seconds: 20, words: ["a", "${self:service}"], spec: "${file(./openapi.yml):info.title}" },
  stages: { default: { params: { tier: "small" } } },
  package: { patterns: ["!*.md"] },
  functions: FILE.functions,
  ai: {
    tools: { own: { function: { "Fn::GetAtt": ["EchoLambdaFunction", "Arn"] }, toolSchema: "${file(tools.json)}" } },
    memory: {
      a: { description: { "Fn::Join": ["${param:tier}", "${self:custom.words}"] } },
      b: { description: { "Fn::Sub": ["${A} ${AWS::Region} ${self:custom.spec}", { A: { Ref: "Note" } }] } },
      c: { description: { "Fn::Select": [0, { "Fn::Split": [",", "${env:SHOP_UNSET, 'a,b'}"] }] } },
    },
  },
};

/** An Output cannot be a map or a list, name an entry or a file, or hold a placeholder. That shows once it resolves. */
const NAMES = [...Object.values(TREE).flatMap(Object.keys), ...fs.readdirSync(folder)];
const wrap = (value) =>
  typeof value === "object" || NAMES.includes(value) || /\{/.test(value) ? value : pulumi.output(value);

const SUBJECTS = {
  "a tree": [TREE, (data) => data, { shape: ROOTS.Ai, wrap, rounds: 3, tries: 100 }],
  "a service's file": [SERVICE, inFile, { rounds: 6, tries: 30 }],
  "an OpenAPI spec": [OPENAPI, inTool((openapi) => ({ openapi })), { wrap }],
  "a tool schema": [TOOLS, inTool((toolSchema) => ({ function: lambdaArn("a"), toolSchema })), { wrap }],
  "a Smithy model": [JSON.parse(modelText("library.json")), inTool((smithy) => ({ smithy })), { wrap }],
};

describe("changed at random", () => {
  for (const [name, [original, argsOf, { rounds = 15, tries = 15, ...options }]] of Object.entries(SUBJECTS)) {
    if (options.wrap) {
      it(`${name} is read with Outputs anywhere`, () => {
        mutate(original, (candidate) => isAccepted(argsOf(candidate)), {
          ...options,
          wrap: pulumi.output,
          tries: 100,
          seed,
        });
      });
    }

    it(`${name} is refused, or deploys`, async () => {
      assert.ok(isAccepted(argsOf(original)));
      for (let round = 0; round < rounds; round++) {
        const settings = { ...options, tries, seed: seed * 1000 + round };
        const { data, changes } = mutate(original, (candidate) => isAccepted(argsOf(candidate)), settings);
        await deploy(argsOf(data), { folder }).catch((cause) => {
          throw new Error(`after ${changes.join("; ")}`, { cause });
        });
      }
    });
  }
});

describe("garbled at random", () => {
  const YAML = [":", "- ", "\n", "\t", "&a ", "*a", "<<: ", "!Ref ", "!Sub ", "? ", "{", "]", "'", "---\n", "|\n"];
  const VARIABLES = ["${", "}", "${self:}", "${self:ai}", "${file(", "${env:A, ", "${self:__proto__}", "${ssm:", ","];
  const TEXTS = {
    "a tree's file": [sampleText("ai.yml"), [...YAML, ...VARIABLES], inFile],
    variables: [JSON.stringify(SERVICE), VARIABLES, inFile],
    "an OpenAPI spec": [sampleText("openapi.yml"), YAML, inTool((openapi) => ({ openapi }))],
  };
  for (const [name, [text, tokens, argsOf]] of Object.entries(TEXTS)) {
    it(`${name} gives a tree or errors`, () => {
      const holds = fc.property(garbled(text, tokens), (written) => void isAccepted(argsOf(written)));
      fc.assert(holds, { seed, numRuns: 150 });
    });
  }
});
