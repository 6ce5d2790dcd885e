import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { describe, it } from "mocha";
import { folderWith, repository } from "../support/folders.mjs";

/** Writes one file for each tool that `go build -o FOLDER` would, and notes the attempt. */
const GO = `#!/usr/bin/env node
  const fs = require("node:fs");
  if (process.argv[2] === "build") {
    fs.appendFileSync(__dirname + "/builds", "x");
    fs.writeFileSync(process.argv[process.argv.indexOf("-o") + 1] + "pulumi", "");
    if (process.env.BREAK_BUILD) throw new Error("disk full");
  }`;

/** A machine with an empty cache, whose PATH holds Node and these programs alone. */
function machineWith(programs) {
  const bin = folderWith(programs);
  for (const name of Object.keys(programs)) fs.chmodSync(path.join(bin, name), 0o755);
  fs.symlinkSync(process.execPath, path.join(bin, "node"));
  const settings = { PATH: bin, XDG_CACHE_HOME: folderWith() };
  const args = ["--import", "tsx", "scripts/engine/main.ts"];
  return {
    bin,
    builds: () => fs.readFileSync(path.join(bin, "builds"), "utf8").length,
    engine: (env) => promisify(execFile)(process.execPath, args, { cwd: repository, env: { ...settings, ...env } }),
  };
}

describe("npm run engine", () => {
  it("takes a recent Pulumi from PATH", async () => {
    const machine = machineWith({ pulumi: "#!/bin/sh\necho v3.250.1" });
    assert.equal((await machine.engine()).stdout, `${machine.bin}\n`);
  });

  it("passes over an old one and builds once, however many ask", async () => {
    const machine = machineWith({ pulumi: "#!/bin/sh\necho v3.245.0", go: GO });
    const [first, second] = await Promise.all([machine.engine(), machine.engine()]);
    assert.equal(first.stdout, second.stdout);
    assert.match(first.stderr + second.stderr, /about three minutes/);
    assert.deepEqual(fs.readdirSync(first.stdout.trim()).sort(), [
      "pulumi",
      "pulumi-language-go",
      "pulumi-language-nodejs",
    ]);
    assert.equal(machine.builds(), 1);
  });

  it("does not keep a build that broke off", async () => {
    const machine = machineWith({ go: GO });
    await assert.rejects(machine.engine({ BREAK_BUILD: "yes" }), { code: 1, stdout: "", stderr: /disk full/ });
    await machine.engine();
    assert.equal(machine.builds(), 2);
  });
});
