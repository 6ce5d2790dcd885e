import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "mocha";
import { runOnLocalCloud } from "../docs/local-cloud.mjs";
import { linkCommand, runShell } from "../docs/shell.mjs";
import { codeBlocks, shellBlock } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { typescriptExample } from "../support/languages.mjs";

const ESPRESSO = { item: "espresso", price: 2.5, currency: "EUR" };
const LISTED_TOOL = /^prices___get_price\(item: string/m;
const lastAnswer = (output) => JSON.parse(output.trim().split("\n").at(-1));

/** A copy of this checkout without its stacks. It keeps the build and its times, so that little is built again. */
function clone() {
  const folder = folderWith();
  const filter = (source) => !/^(\..+|node_modules|tests|Pulumi\..+\.yaml)$/.test(path.basename(source));
  for (const name of fs.readdirSync(repository)) {
    fs.cpSync(path.join(repository, name), path.join(folder, name), {
      recursive: true,
      preserveTimestamps: true,
      filter,
    });
  }
  fs.symlinkSync(path.join(repository, "node_modules"), path.join(folder, "node_modules"), "junction");
  return folder;
}

describe("the README's commands, in a clone", () => {
  it("deploys the root project without warnings, lists its tools and prints the answer that is shown", async () => {
    const output = await runShell(clone(), shellBlock("README.md", "npm start"));
    assert.match(output, LISTED_TOOL);
    assert.equal(output.slice(output.lastIndexOf("$ ")), codeBlocks("README.md", "text")[0].code);
    assert.doesNotMatch(output, /warning/);
  });

  describe("with the local cloud in place of AWS", () => {
    let folder, env, output;

    before(async () => {
      folder = clone();
      // In a clone, npx links the package into npm's cache.
      env = { npm_config_cache: folderWith(), npm_config_offline: "true" };
      output = await runOnLocalCloud(folder, shellBlock("README.md", "pulumi up"), env);
    });

    it("deploys under the policy pack, and the tool answers at the stack's URL", () => {
      assert.match(output, /Policies:/);
      assert.deepEqual(lastAnswer(output), ESPRESSO);
    });

    it("answers the call that the page on commands makes to a deployed stack", async () => {
      const call = shellBlock("docs/commands.md", "stack output");
      assert.deepEqual(lastAnswer(await runOnLocalCloud(folder, call, env)), ESPRESSO);
    });
  });
});

describe("the manual's commands for `local`", () => {
  it("deploys the quick start, lists its tools and destroys it", async () => {
    const project = await typescriptExample();
    linkCommand(project.folder);
    assert.match(
      await runOnLocalCloud(project.folder, shellBlock("docs/local-development.md", "local up")),
      LISTED_TOOL,
    );
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});
