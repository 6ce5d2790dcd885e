import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { before, describe, it } from "mocha";
import { localCloudFile } from "../../dist/cli/local/paths.js";
import { LocalCloud } from "../../dist/local/cloud.js";
import { engineFolder } from "../support/engine.mjs";
import { folderWith, repository, writeFiles } from "../support/folders.mjs";
import { assertSellsCoffee, pulumi, run } from "../support/languages.mjs";

const POLICY_PACK = ["--policy-pack", "node_modules/pulumi-agentcore/policy"];

const copyExample = (name, folder) => fs.cpSync(path.join(repository, "examples", name), folder, { recursive: true });

function local(folder, ...args) {
  const env = { PATH: engineFolder + path.delimiter + process.env.PATH };
  return run(folder, "npx", ["--no", "pulumi-agentcore", "local", ...args], env);
}

async function deploys(folder, ...args) {
  const output = await local(folder, "up", "--yes", "--skip-preview", ...args);
  await assertSellsCoffee(LocalCloud.open({ file: localCloudFile(folder) }).store);
  return output;
}

async function pack(...args) {
  const folder = folderWith();
  const output = await run(repository, "npm", ["pack", "--json", "--pack-destination", folder, ...args]);
  const [{ filename, files }] = JSON.parse(output);
  return { tarball: path.join(folder, filename), files: files.map((file) => file.path) };
}

/** A repository with the sources as they are now, committed or not. */
async function gitUrl() {
  const folder = folderWith();
  const git = (...args) => run(repository, "git", [`--git-dir=${folder}`, `--work-tree=${repository}`, ...args]);
  await run(folder, "git", ["init", "--bare"]);
  await git("add", "--all");
  await git("-c", "user.name=Tests", "-c", "user.email=tests@example.com", "commit", "--message=Sources");
  return `git+${pathToFileURL(folder)}`;
}

const SOURCES = { "a tarball": async () => (await pack()).tarball, "a git URL": gitUrl };

describe("installing", function () {
  this.timeout(1_200_000);

  it("packs only what users need", async () => {
    const needed = /^(dist\/|(policy|provider)\/[^/]+\.(json|yaml)$|(package|schema)\.json$|README\.md$|LICENSE$)/;
    assert.deepEqual(
      (await pack("--dry-run")).files.filter((file) => !needed.test(file)),
      [],
    );
  });

  for (const [name, source] of Object.entries(SOURCES)) {
    describe(`from ${name}`, () => {
      let folder;

      before(async () => {
        folder = folderWith({ "package.json": { private: true } });
        await run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", await source()]);
      });

      it("runs the quick start, and the policy pack stops an open gateway", async () => {
        copyExample("quick-start", folder);
        writeFiles(folder, { "Pulumi.yaml": { name: "coffee", runtime: "nodejs" } });
        assert.match(await deploys(folder, ...POLICY_PACK), /Policies:/);

        const program = fs.readFileSync(path.join(folder, "index.ts"), "utf8");
        const open = `gateways: { default: { authorizer: "NONE", tools: ["prices"] } }, tools:`;
        writeFiles(folder, { "index.ts": program.replace("tools:", open) });
        await assert.rejects(local(folder, "preview", ...POLICY_PACK), /\[mandatory\]/);
      });

      it("serves a YAML program after pulumi package add", async () => {
        fs.rmSync(path.join(folder, ".agentcore"), { recursive: true, force: true });
        copyExample("yaml", folder);
        const project = fs.readFileSync(path.join(folder, "Pulumi.yaml"), "utf8");
        writeFiles(folder, { "Pulumi.yaml": project.replace(/^packages:\n.*\n/m, "") });
        const provider = "./node_modules/pulumi-agentcore/provider";
        await pulumi(folder, ["package", "add", provider], path.join(folder, "node_modules"));
        await deploys(folder);
      });
    });
  }
});
