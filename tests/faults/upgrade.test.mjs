import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { localCloudFile } from "../../dist/cli/local/paths.js";
import { baselineFolder, EXAMPLES, projectOf } from "./baseline.mjs";

async function restored(example) {
  const project = await projectOf(example);
  await project.succeed("stack", "import", "--file", path.join(baselineFolder(example), "state.json"));
  fs.copyFileSync(path.join(baselineFolder(example), "cloud.jsonl"), localCloudFile(project.folder));
  return project;
}

/** An agent's zip follows its dependencies' versions. A new one is uploaded beside the old, which is retained. */
async function lossesIn(project) {
  const { steps, changeSummary } = await project.preview();
  assert.ok(changeSummary.same > 0, "the preview did not see the baseline");
  return steps
    .filter(({ op, oldState }) => /replace|delete/.test(op) && !oldState?.retainOnDelete)
    .map(({ op, urn }) => `${op} ${urn.split("$").at(-1)}`);
}

describe("an upgrade from the recorded baseline", () => {
  for (const example of EXAMPLES) {
    it(`replaces and deletes nothing of ${example}`, async () => {
      assert.deepEqual(await lossesIn(await restored(example)), []);
    });
  }

  it("is seen to replace a resource whose name was another", async () => {
    const project = await projectOf("support-desk");
    const state = fs.readFileSync(path.join(baselineFolder("support-desk"), "state.json"), "utf8");
    project.write({ "state.json": state.replaceAll('"statementId":"', '"statementId":"old-') });
    await project.succeed("stack", "import", "--file", "state.json");
    assert.match((await lossesIn(project)).join("\n"), /^replace aws:lambda\/permission:Permission/m);
  });
});
