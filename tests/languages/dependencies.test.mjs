import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "mocha";
import { folderWith, writeFiles } from "../support/folders.mjs";
import { call, filesIn, namesIn, refuses, unzip, withEnvironment, zip } from "../zip/support.mjs";

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
const onPath = (folder) => folder + path.delimiter + process.env.PATH;
const distributions = (built) => namesIn(built).flatMap((name) => /^(.*)\.dist-info\/METADATA$/.exec(name)?.[1] ?? []);

for (const installer of ["pip", "uv"]) {
  describe(`Python dependencies, installed by ${installer}`, () => {
    const tools = folderWith();
    before(() => {
      run(tools, "python3", "-m", "venv", ".");
      if (installer === "uv") run(tools, "bin/pip", "install", "uv");
      else fs.writeFileSync(path.join(tools, "bin/uv"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    });
    withEnvironment(() => ({ XDG_CACHE_HOME: folderWith(), PATH: onPath(path.join(tools, "bin")) }));

    it("are the target's wheels, installed once, and the same on a second machine", async () => {
      const files = {
        "requirements.txt": "\uFEFFpulumi>=3 # the program\r\n-r more/base.txt\r\ntabulate==0.9.0\r\n",
        "more/base.txt": `markupsafe==3.0.2\nsix==1.16.0 ; platform_machine == "aarch64" and python_version == "3.13"`,
        "main.py": "import six, tabulate; print(six.__version__, tabulate.__version__)",
      };
      const root = folderWith(files);
      const built = await zip(root, "main.py", { host: "agent" });
      assert.match(built.messages[0], new RegExp(`with ${installer} for Python 3.13 on Linux arm64`));
      assert.deepEqual(distributions(built), ["MarkupSafe-3.0.2", "six-1.16.0", "tabulate-0.9.0"]);
      assert.ok(namesIn(built).includes("markupsafe/_speedups.cpython-313-aarch64-linux-gnu.so"));
      assert.match(String(filesIn(built)["bin/tabulate"]), /^#!\/usr\/bin\/env python3\n/);
      assert.equal(run(unzip(built), "python3", "-S", "main.py"), "1.16.0 0.9.0\n");

      writeFiles(root, { "main.py": "" });
      const trimmed = await zip(root, "main.py", { host: "agent", patterns: ["!**", "!six*/**"] });
      assert.deepEqual([trimmed.messages, distributions(trimmed)], [[], ["MarkupSafe-3.0.2", "tabulate-0.9.0"]]);
      process.env.XDG_CACHE_HOME = folderWith();
      assert.equal((await zip(folderWith(files), "main.py", { host: "agent" })).sha256, built.sha256);
    });

    it("follow uv's and Poetry's lockfiles", async () => {
      const lock = (source) =>
        Object.entries({ "python-dateutil": "2.8.2", six: "1.15.0", pytest: "8.0.0" })
          .map(([name, version]) => `[[package]]\nname = "${name}"\nversion = "${version}"\n${source}`)
          .join("\n");
      const projects = [
        {
          "pyproject.toml": `[project]\ndependencies = ["python-dateutil>=2", "pulumi"]\n[dependency-groups]\ndev = ["pytest"]`,
          "uv.lock": lock(`source = { registry = "https://pypi.org/simple" }`),
        },
        {
          "pyproject.toml": `[tool.poetry.dependencies]\npython = "^3.11"\npython-dateutil = "^2.7"`,
          "poetry.lock": lock(""),
        },
      ];
      for (const files of projects) {
        const built = await zip(folderWith({ ...files, "main.py": "" }), "main.py");
        assert.deepEqual(distributions(built), ["python_dateutil-2.8.2", "six-1.15.0"]);
      }
    });

    it("may be a local project, which is left as it was", async () => {
      const outer = folderWith({
        "app/requirements.txt": "-e ../common",
        "app/main.py": "import common; print(common.answer)",
        "common/pyproject.toml": `[project]\nname = "common"\nversion = "1"`,
        "common/common.py": "answer = 42",
      });
      assert.equal(run(unzip(await zip(path.join(outer, "app"), "main.py")), "python3", "-S", "main.py"), "42\n");
      assert.deepEqual(fs.readdirSync(path.join(outer, "common")), ["common.py", "pyproject.toml"]);
    });

    it("are refused without a wheel for the target", async () => {
      const root = folderWith({ "requirements.txt": "markupsafe==2.0.1", "main.py": "" });
      await refuses(
        zip(root, "main.py"),
        /for Python 3\.13 on Linux arm64\. Each dependency needs a wheel[^]*markupsafe/,
      );
    });
  });
}

describe("Node dependencies", () => {
  const tools = folderWith({ "package.json": {} });
  before(() => run(tools, "npm", "install", "--ignore-scripts", "pnpm@10", "yarn@1"));
  withEnvironment(() => ({ XDG_CACHE_HOME: folderWith(), PATH: onPath(path.join(tools, "node_modules/.bin")) }));

  for (const manager of ["npm", "pnpm", "yarn"]) {
    it(`are installed by ${manager} at their locked versions, for the target`, async () => {
      const dependencies = { ms: "2.1.1", debug: "4.1.1", "@node-rs/crc32": "1.10.6" };
      const root = folderWith({
        "package.json": { dependencies, resolutions: { ms: "2.1.1" } },
        "h.js": `exports.handler = () => require("debug").humanize(1000);`,
      });
      run(root, manager, "install", "--ignore-scripts");
      // `ms` stays locked at a version older than the newest that `debug` allows.
      delete dependencies.ms;
      writeFiles(root, { "package.json": { dependencies, devDependencies: { "is-number": "7.0.0", ms: "2.1.1" } } });
      fs.rmSync(path.join(root, "node_modules"), { recursive: true });

      const built = await zip(root, "h.js", { host: "agent" });
      assert.match(built.messages[0], new RegExp(`with ${manager} for Linux arm64`));
      assert.equal(call(built), "1s");
      const manifests = Object.entries(filesIn(built)).filter(([name]) => /^node_modules.*package\.json$/.test(name));
      const packages = manifests.map(([, bytes]) => JSON.parse(bytes)).map(({ name, version }) => `${name}@${version}`);
      assert.deepEqual(packages, [
        "@node-rs/crc32-linux-arm64-gnu@1.10.6",
        "@node-rs/crc32@1.10.6",
        "debug@4.1.1",
        "ms@2.1.1",
      ]);
    });
  }
});
