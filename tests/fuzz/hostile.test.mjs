import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, it } from "mocha";
import { CASES } from "./hostile-cases.mjs";

const PROGRAM = `
import { CASES } from ${JSON.stringify(new URL("hostile-cases.mjs", import.meta.url))};
const { problems } = CASES[process.argv[1]][0]();
process.stdout.write(problems.find(({ severity }) => severity === "error")?.message ?? "");`;

describe("in 512 MB, reading gets through", () => {
  for (const [name, [, firstError = /^$/]] of Object.entries(CASES)) {
    it(name, () => {
      const args = ["--max-old-space-size=512", "--input-type=module", "--eval", PROGRAM, name];
      const { status, signal, stdout, stderr } = spawnSync(process.execPath, args, {
        encoding: "utf8",
        timeout: 120_000,
      });
      assert.equal(status, 0, signal ?? stderr);
      assert.match(stdout, firstError);
    });
  }
});
