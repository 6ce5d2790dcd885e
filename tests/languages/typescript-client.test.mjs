import { describe, it } from "mocha";
import { assertTypeScriptClientWorks } from "../docs/typescript-client.mjs";
import { runShell } from "../docs/shell.mjs";
import { shellBlock } from "../support/docs.mjs";
import { folderWith } from "../support/folders.mjs";

describe("the manual's TypeScript client", () => {
  it("works with only the packages that the page installs", async () => {
    const folder = folderWith({ "package.json": { private: true } });
    await runShell(folder, shellBlock("docs/clients.md", "npm install"));
    await assertTypeScriptClientWorks(folder);
  }).timeout(600_000);
});
