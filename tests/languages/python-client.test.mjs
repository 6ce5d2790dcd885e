import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { describe, it } from "mocha";
import { runShell } from "../docs/shell.mjs";
import { assertClientWorks } from "../support/dev.mjs";
import { codeBlocks, shellBlock } from "../support/docs.mjs";
import { folderWith } from "../support/folders.mjs";

const execute = promisify(execFile);

describe("the manual's Python client", () => {
  it("lists, pages and calls behind every authorizer", async () => {
    const folder = folderWith({ "client.py": codeBlocks("docs/clients.md", "python")[0].code });
    const python = path.join(folder, ".venv/bin/python");
    await execute("python3", ["-m", "venv", ".venv"], { cwd: folder });
    await runShell(folder, `source .venv/bin/activate\n${shellBlock("docs/clients.md", "pip install")}`);
    await assertClientWorks((env) => execute(python, ["client.py"], { cwd: folder, env }));
  }).timeout(600_000);
});
