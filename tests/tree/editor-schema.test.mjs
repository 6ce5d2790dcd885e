import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import Ajv from "ajv";
import { load } from "js-yaml";
import { describe, it } from "mocha";
import { globSync } from "tinyglobby";
import { TREE_SCHEMA } from "../../dist/tree/file/intrinsics.js";
import { repository } from "../support/folders.mjs";

const textOf = (file) => fs.readFileSync(path.join(repository, file), "utf8");

describe("the schema for editors", () => {
  const ajv = new Ajv({ allowUnionTypes: true });
  const passes = (text) => ajv.validate(schema, load(text, { schema: TREE_SCHEMA }));
  const schema = JSON.parse(textOf("dist/ai.schema.json"));

  it("takes the examples", () => {
    const files = globSync(["examples/*/ai.yml", "tests/fixtures/fuzz/ai.yml"], { cwd: repository });
    assert.ok(files.length > 1);
    for (const file of files) assert.ok(passes(textOf(file)), file);
  });

  it("takes the spellings that check does", () => {
    const text = `
functions:
  a: { handler: a.b, timeout: "\${param:seconds}", memorySize: "512", events: [], role: !GetAtt Role.Arn }
ai:
  tools: \${file(tools.yml)}
  gateways: { main: { tools: one, authorizer: aws_iam, tracing: "True" } }
  agents: { bot: }`;
    assert.ok(passes(text), ajv.errorsText());
  });

  it("flags unknown keys and values, and Ai's own arguments", () => {
    const faults = ["file: a.yml", "functions: {}", "agents: {a: {memry: x}}", "gateways: {a: {authorizer: IAM}}"];
    for (const fault of faults) assert.equal(passes(`ai: {${fault}}`), false, fault);
  });
});
