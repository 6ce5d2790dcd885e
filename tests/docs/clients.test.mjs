import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { describe, it } from "mocha";
import { assertClientWorks } from "../support/dev.mjs";
import { codeBlocks } from "../support/docs.mjs";
import { repository } from "../support/folders.mjs";

describe("the manual's TypeScript client", () => {
  it("lists, pages and calls behind every authorizer", () => {
    const { code } = transformSync(codeBlocks("docs/clients.md", "ts")[0].code, { loader: "ts" });
    const args = ["--input-type=module", "--eval", code];
    return assertClientWorks((env) => promisify(execFile)(process.execPath, args, { cwd: repository, env }));
  });
});
