import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { describe, it } from "mocha";
import { engineProject } from "../support/engine.mjs";
import { repository } from "../support/folders.mjs";

describe("npm start", () => {
  it("deploys the root project without warnings, lists its tools and prints an answer", async () => {
    const { folder } = await engineProject();
    for (const name of ["Pulumi.yaml", "package.json", "examples/quick-start"]) {
      fs.cpSync(path.join(repository, name), path.join(folder, name), { recursive: true });
    }
    fs.symlinkSync(path.join(repository, "dist"), path.join(folder, "dist"), "junction");

    const args = ["--import", import.meta.resolve("tsx"), path.join(repository, "scripts/quick-start.ts")];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folder });
    assert.match(stdout, /^prices___get_price\(item: string/m);
    assert.deepEqual(JSON.parse(stdout.trim().split("\n").at(-1)), { item: "espresso", price: 2.5, currency: "EUR" });
    assert.doesNotMatch(stdout, /warning/);
  });
});
