import assert from "node:assert/strict";
import path from "node:path";
import { before, describe, it } from "mocha";
import { globSync } from "tinyglobby";
import { codeBlocks, readPage } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { run } from "../support/languages.mjs";

describe("GitHub workflows, under actionlint", () => {
  let actionlint;
  const findings = (workflow) => run(folderWith({ "workflow.yml": workflow }), actionlint, ["workflow.yml"]);

  before(async () => {
    const folder = await run(repository, "npm", ["run", "-s", "engine", "--", "--actionlint"]);
    actionlint = path.join(folder.trim(), "actionlint");
  });

  for (const file of globSync(".github/workflows/*", { cwd: repository })) {
    it(`finds nothing in ${file}`, async () => assert.equal(await findings(readPage(file)), ""));
  }

  it("finds nothing in the one on the policy pack's page", async () => {
    assert.equal(await findings(codeBlocks("docs/policy.md", "yaml")[0].code), "");
  });
});
