import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { repository } from "../support/folders.mjs";

const read = (file) => fs.readFileSync(path.join(repository, file), "utf8");
const print = (expression, ...flags) =>
  execFileSync(process.execPath, [...flags, "-e", `process.stdout.write(${expression})`], {
    cwd: repository,
    encoding: "utf8",
  });

describe("the policy pack's files", () => {
  it("list the rules in the manual as they are in the code", () => {
    const page = print(`require("./scripts/generate/policy-rules.ts").policyRulesPage()`, "--require", "tsx/cjs");
    assert.equal(read("docs/policy-rules.md"), page);
  });

  it("carry the package's version", () => {
    assert.equal(JSON.parse(read("policy/package.json")).version, JSON.parse(read("package.json")).version);
  });

  it("load no AWS SDK", () => {
    const loaded = print(
      `(require("./dist/policy/policies"), require("./dist/policy/rules"), Object.keys(require.cache).join())`,
    );
    assert.match(loaded, /@pulumi[\\/]policy/);
    assert.doesNotMatch(loaded, /@pulumi[\\/]aws|@aws-sdk/);
  });
});
