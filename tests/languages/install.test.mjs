import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "mocha";
import { localCloudFile } from "../../dist/cli/local/paths.js";
import { LocalCloud } from "../../dist/local/cloud.js";
import { runOnLocalCloud } from "../docs/local-cloud.mjs";
import { argumentsOf, runShell } from "../docs/shell.mjs";
import { shellBlock } from "../support/docs.mjs";
import { folderWith, repository, writeFiles } from "../support/folders.mjs";
import { assertSellsCoffee, pulumi, run } from "../support/languages.mjs";

const copyExample = (name, folder) => fs.cpSync(path.join(repository, "examples", name), folder, { recursive: true });

async function deploys(folder, script) {
  const output = await runOnLocalCloud(folder, script);
  await assertSellsCoffee(LocalCloud.open({ file: localCloudFile(folder) }).store);
  return output;
}

async function pack(...args) {
  const folder = folderWith();
  const output = await run(repository, "npm", ["pack", "--json", "--pack-destination", folder, ...args]);
  const [{ files }] = JSON.parse(output);
  return { folder, files: files.map((file) => file.path) };
}

/** A folder whose `pulumi-agentcore` is a repository with the sources as they are now, committed or not. */
async function folderWithRepository() {
  const parent = folderWith();
  const folder = path.join(parent, "pulumi-agentcore");
  const git = (...args) => run(repository, "git", [`--git-dir=${folder}`, `--work-tree=${repository}`, ...args]);
  await run(parent, "git", ["init", "--bare", folder]);
  await git("add", "--all");
  await git("-c", "user.name=Tests", "-c", "user.email=tests@example.com", "commit", "--message=Sources");
  return parent;
}

/** `pathTo` gives the folder that the manual calls /path/to. */
const SOURCES = {
  "a tarball": { install: shellBlock("docs/installing.md", ".tgz"), pathTo: async () => (await pack()).folder },
  "a git URL": { install: shellBlock("docs/installing.md", "git+file:"), pathTo: folderWithRepository },
};

describe("installing", function () {
  this.timeout(1_200_000);

  it("packs only what users need", async () => {
    const needed = /^(dist\/|(policy|provider)\/[^/]+\.(json|yaml)$|(package|schema)\.json$|README\.md$|LICENSE$)/;
    assert.deepEqual(
      (await pack("--dry-run")).files.filter((file) => !needed.test(file)),
      [],
    );
  });

  for (const [name, { install, pathTo }] of Object.entries(SOURCES)) {
    describe(`from ${name}`, () => {
      let folder;

      before(async () => {
        folder = folderWith({ "package.json": { private: true } });
        await runShell(folder, install.replace("/path/to", await pathTo()));
      });

      it("runs the quick start, and the policy pack stops an open gateway", async () => {
        copyExample("quick-start", folder);
        writeFiles(folder, { "Pulumi.yaml": { name: "coffee", runtime: "nodejs" } });
        assert.match(await deploys(folder, shellBlock("docs/installing.md", "local up")), /Policies:/);

        const program = fs.readFileSync(path.join(folder, "index.ts"), "utf8");
        const open = `gateways: { default: { authorizer: "NONE", tools: ["prices"] } }, tools:`;
        writeFiles(folder, { "index.ts": program.replace("tools:", open) });
        await assert.rejects(runOnLocalCloud(folder, shellBlock("docs/policy.md", "pulumi preview")), /\[mandatory\]/);
      });

      it("serves a YAML program after pulumi package add", async () => {
        fs.rmSync(path.join(folder, ".agentcore"), { recursive: true, force: true });
        copyExample("yaml", folder);
        const project = fs.readFileSync(path.join(folder, "Pulumi.yaml"), "utf8");
        writeFiles(folder, { "Pulumi.yaml": project.replace(/^packages:\n.*\n/m, "") });
        const args = await argumentsOf("pulumi", shellBlock("docs/installing.md", "package add ./node_modules/"));
        await pulumi(folder, args, path.join(folder, "node_modules"));
        await deploys(folder, "npx pulumi-agentcore local up --skip-preview");
      });
    });
  }
});
