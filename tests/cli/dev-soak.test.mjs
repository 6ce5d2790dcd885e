import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, it } from "mocha";
import { repository } from "../support/folders.mjs";

describe("dev under load", () => {
  it("gives each of 10,000 calls its own answer, through reloads and crashes", async () => {
    const args = ["--import", "tsx", "scripts/bench/dev.ts", "--soak"];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: repository });
    assert.match(stdout, /no answer wrong, stale or lost/);
  });
});
