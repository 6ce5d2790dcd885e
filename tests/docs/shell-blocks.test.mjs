import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { globSync } from "tinyglobby";
import { PAGES, codeBlocks, readPage, shellBlock } from "../support/docs.mjs";
import { repository } from "../support/folders.mjs";
import { argumentsOf, runShell } from "./shell.mjs";

const CLAIM = /^(?!\s*(?:\/\/|\/?\*)).*?\bshellBlock\(\s*"([^"]+)",\s*"([^"]+)",?\s*\)/gm;
const OTHER_LANGUAGES = ["js", "json", "python", "text", "ts", "yaml"];

describe("the manual's sh blocks", () => {
  // The sources are read, because the tests in tests/languages are not loaded with this one.
  it("are each taken from the page by a test", () => {
    const claimed = globSync("tests/**/*.test.mjs", { cwd: repository })
      .flatMap((file) => [...readPage(file).matchAll(CLAIM)])
      .map(([, page, words]) => page + shellBlock(page, words));
    const unclaimed = PAGES.flatMap((page) =>
      codeBlocks(page, "sh")
        .filter(({ code }) => !claimed.includes(page + code))
        .map(({ line }) => `${page}:${line}`),
    );
    assert.deepEqual(unclaimed, []);
  });

  it("cannot hide under an indent or another label, such as bash", () => {
    const known = ["sh", ...OTHER_LANGUAGES];
    const fences = (page) => readPage(page).match(/^[\s>]*?(```|~~~)/gm)?.length ?? 0;
    const hiding = PAGES.filter((page) => fences(page) !== 2 * known.flatMap((it) => codeBlocks(page, it)).length);
    assert.deepEqual(hiding, []);
  });
});

describe("the sh blocks that no test can run", () => {
  // It takes minutes and an idle machine, and no test asserts a time.
  it("the benchmark: its scripts and options exist", async () => {
    const [bench, dev, ...others] = shellBlock("docs/benchmark.md", "npm run bench").trim().split("\n");
    assert.deepEqual(others, []);

    const [run, name, dashes, ...args] = await argumentsOf("npm", bench);
    assert.deepEqual([run, dashes], ["run", "--"]);
    const source = readPage(JSON.parse(readPage("package.json")).scripts[name].split(" ").at(-1));
    const isOption = (flag) => source.includes(` ${flag.slice(2)}: { type:`);
    assert.deepEqual(
      args.filter((word) => word.startsWith("--") && !isOption(word)),
      [],
    );

    const [runner, script] = await argumentsOf("npx", dev);
    for (const file of [`node_modules/.bin/${runner}`, script])
      assert.ok(fs.existsSync(path.join(repository, file)), file);
  });

  // It takes ten minutes. `npm test` runs a slice of it.
  it("the full fault suite: a dry run finds more tests than the slice has", async () => {
    const full = shellBlock("docs/reliability.md", "mocha").trim();
    const count = async (command) =>
      JSON.parse(await runShell(repository, `${command} --dry-run --reporter json`, { FAULTS: "" })).stats.tests;
    const [all, slice] = await Promise.all([count(full), count(full.slice(full.indexOf("npx ")))]);
    assert.ok(all > slice, `${all} tests, and ${slice} in the slice`);
  });
});
