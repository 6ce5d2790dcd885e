import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { describe, it } from "mocha";
import { globSync } from "tinyglobby";
import { PACK, findingsIn, withPack } from "../policy/engine.mjs";
import { engineProject, exampleProject } from "../support/engine.mjs";
import { repository } from "../support/folders.mjs";

const CONFIG = "policy-config.json";
const QUICK_START = "examples/quick-start";

function runsOnNode(projectFile) {
  const { runtime } = load(fs.readFileSync(path.join(repository, projectFile), "utf8"));
  return (runtime.name ?? runtime) === "nodejs";
}

const examples = globSync("examples/*/Pulumi.yaml", { cwd: repository }).filter(runsOnNode).map(path.dirname).sort();

async function findingsOf(project, config) {
  const result = await project.succeed("preview", ...withPack(config));
  assert.match(result.output, /agentcore@v/);
  return findingsIn(result);
}

const assertDecided = (findings) =>
  assert.deepEqual(
    findings.filter(({ undecided }) => undecided),
    [],
  );

describe("the policy pack on a first preview of", () => {
  for (const example of examples) {
    it(`${example} passes and decides every rule`, async () => {
      const hasConfig = fs.existsSync(path.join(repository, example, CONFIG));
      assertDecided(await findingsOf(await exampleProject(example), hasConfig && CONFIG));
    });
  }

  it("the quick start passes, but not with the strict config", async () => {
    const project = await engineProject({ "Pulumi.yaml": fs.readFileSync(path.join(repository, "Pulumi.yaml")) });
    fs.cpSync(path.join(repository, QUICK_START), path.join(project.folder, QUICK_START), { recursive: true });
    assertDecided(await findingsOf(project));
    const strict = await project.local("preview", ...withPack(`${PACK}/strict.json`));
    assert.equal(strict.status, 1, strict.output);
    assert.deepEqual(
      findingsIn(strict).map(({ level, rule }) => `${level} ${rule}`),
      ["mandatory gateway-customer-key"],
    );
  });

  it("examples/strict finds nothing with the strict config", async () => {
    assert.deepEqual(await findingsOf(await exampleProject("examples/strict"), `${PACK}/strict.json`), []);
  });
});
