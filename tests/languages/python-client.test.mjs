import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { describe, it } from "mocha";
import { assertClientWorks } from "../support/dev.mjs";
import { codeBlocks } from "../support/docs.mjs";
import { folderWith } from "../support/folders.mjs";

const execute = promisify(execFile);

describe("the manual's Python client", () => {
  it("lists, pages and calls behind every authorizer", async () => {
    const folder = folderWith({ "client.py": codeBlocks("docs/clients.md", "python")[0].code });
    const install = codeBlocks("docs/clients.md", "sh").find(({ code }) => code.startsWith("pip "));
    const python = path.join(folder, ".venv/bin/python");
    await execute("python3", ["-m", "venv", ".venv"], { cwd: folder });
    await execute(python, ["-m", ...install.code.replaceAll('"', "").trim().split(" ")]);
    await assertClientWorks((env) => execute(python, ["client.py"], { cwd: folder, env }));
  }).timeout(600_000);
});
