import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { assertClientWorks } from "../support/dev.mjs";
import { codeBlocks } from "../support/docs.mjs";

/** Runs the manual's TypeScript client with the packages that are installed in a folder. */
export function assertTypeScriptClientWorks(cwd) {
  const { code } = transformSync(codeBlocks("docs/clients.md", "ts")[0].code, { loader: "ts" });
  const args = ["--input-type=module", "--eval", code];
  return assertClientWorks((env) => promisify(execFile)(process.execPath, args, { cwd, env }));
}
