import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { folderWith, writeFiles } from "../support/folders.mjs";
import { call, elf, filesIn, namesIn, refuses, withEnvironment, zip } from "./support.mjs";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));
const SECRETS = {
  ...empty(".env", "a/.env.local", ".git/config", "py/pyvenv.cfg", "py/lib/x.py", "Pulumi.dev.yaml", ".pulumi/s.json"),
  ...empty(".npmrc", ".aws/credentials"),
};

describe("what a zip holds", () => {
  withEnvironment(() => ({}));

  it("leaves out secrets, litter and the tree", async () => {
    const litter = empty("__pycache__/a.pyc", ".DS_Store", "serverless.yml", "tools.json", "node_modules/a/index.js");
    const root = folderWith({ ...SECRETS, ...litter, ...empty("main.py", "data/é.txt") });
    const built = await zip(root, "main.py", { treeFiles: new Set([path.join(root, "tools.json")]) });
    assert.deepEqual(namesIn(built), ["data/é.txt", "main.py"]);
  });

  it("lets no pattern add a secret, and only its name a credential file", async () => {
    const root = folderWith({ ...SECRETS, ...empty("main.py", "ai.yml", "node_modules/a/index.js") });
    const patterns = ["**", ".env", "py/**", ".git/**", "Pulumi.dev.yaml", "node_modules/**"];
    assert.deepEqual(namesIn(await zip(root, "main.py", { patterns })), ["ai.yml", "main.py"]);
    assert.deepEqual(namesIn(await zip(root, "main.py", { patterns: [".npmrc", "node_modules/a"] })), [
      ".npmrc",
      "main.py",
      "node_modules/a/index.js",
    ]);
  });

  it("applies patterns in order", async () => {
    const root = folderWith(empty("main.py", "docs/a.md", "docs/b.md", "lib/x.py"));
    const names = async (...patterns) => namesIn(await zip(root, "main.py", { patterns }));
    assert.deepEqual(await names("!docs", "./docs/b.md"), ["docs/b.md", "lib/x.py", "main.py"]);
    assert.deepEqual(await names("docs/b.md", "!docs/**"), ["lib/x.py", "main.py"]);
    assert.deepEqual(await names("!./**", "lib/"), ["lib/x.py", "main.py"]);
  });

  it("follows links, but not in circles or to secrets", async () => {
    const outer = folderWith({
      ...empty("app/main.py", "app/.env", "shared/util.py", ".aws/config", "v/pyvenv.cfg", "v/x"),
    });
    const links = {
      shared: "../shared",
      loop: ".",
      up: "..",
      self: "self",
      a: ".env",
      b: "../.aws/config",
      c: "../v/x",
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(outer, "app", name));
    assert.deepEqual(namesIn(await zip(path.join(outer, "app"), "main.py")), ["main.py", "shared/util.py"]);
  });

  it("is the same under a Pulumi program in any language", async () => {
    const handlers = { "a.js": "exports.handler = () => 1", "b.ts": "export const handler = () => 2", "c.py": "" };
    const programs = {
      yaml: {},
      nodejs: {
        "index.ts": "",
        "tsconfig.json": { compilerOptions: { strict: true } },
        "package.json": { main: "index.ts", dependencies: { "@pulumi/aws": "7", "pulumi-agentcore": "1" } },
        "package-lock.json": {},
      },
      python: { "__main__.py": "", "requirements.txt": "pulumi>=3\nsdks/agentcore\n", "sdks/agentcore/setup.py": "" },
      go: empty("main.go", "go.mod", "go.sum", "sdks/agentcore/ai.go"),
      java: empty("pom.xml", "src/main/java/app/App.java", "target/App.class"),
    };
    const hashes = new Set();
    for (const [runtime, files] of Object.entries(programs)) {
      const root = folderWith({ ...handlers, ...files, "Pulumi.yaml": `name: shop\nruntime: ${runtime}\n` });
      const built = await Promise.all(Object.keys(handlers).map((entry) => zip(root, entry)));
      hashes.add(built.map(({ sha256 }) => sha256).join());
    }
    assert.equal(hashes.size, 1);
  });

  it("does not depend on the place, time, zone or umask", async () => {
    const files = { "main.py": "print(1)", "run.sh": "" };
    const [first, second] = [folderWith(files), folderWith(files)];
    fs.chmodSync(path.join(first, "run.sh"), 0o755);
    const expected = await zip(first, "main.py");
    fs.chmodSync(path.join(second, "run.sh"), 0o700);
    fs.chmodSync(path.join(second, "main.py"), 0o600);
    fs.utimesSync(path.join(second, "main.py"), 1, 1);
    process.env.TZ = "Pacific/Kiritimati";
    assert.equal((await zip(second, "main.py")).sha256, expected.sha256);

    const bytes = fs.readFileSync(expected.file);
    const modeOf = (name) => bytes.readUInt16LE(bytes.lastIndexOf(name) - 6) & 0o777;
    assert.deepEqual([modeOf("main.py"), modeOf("run.sh")], [0o644, 0o755]);
  });

  it("has each edit, however soon it follows", async () => {
    const root = folderWith({ "h.ts": `export { handler } from "./value";` });
    for (const value of [1, 2, 3]) {
      writeFiles(root, { "value.ts": `export const handler = () => ${value};`, "data.txt": String(value) });
      const built = await zip(root, "h.ts");
      assert.deepEqual([call(built), String(filesIn(built)["data.txt"])], [value, String(value)]);
    }
  });

  it("is one file for functions with equal content, and each function's own otherwise", async () => {
    const numbers = [...Array(12).keys()];
    const build = (extension, text) => {
      const root = folderWith(Object.fromEntries(numbers.map((n) => [`h${n}.${extension}`, `${text} = () => ${n};`])));
      return Promise.all(numbers.map((n) => zip(root, `h${n}.${extension}`)));
    };
    assert.equal(new Set((await build("js", "exports.handler")).map(({ file }) => file)).size, 1);
    const typed = await build("ts", "export const handler");
    assert.deepEqual([call(typed[2]), call(typed[11])], [2, 11]);
  });

  it("keeps recent zips, removes old ones, and makes a lost one again", async () => {
    const root = folderWith({ "main.py": "", ".agentcore/zips/old.zip": "", ".agentcore/zips/recent.zip": "" });
    const zips = path.join(root, ".agentcore/zips");
    fs.utimesSync(path.join(zips, "old.zip"), 1, 1);
    fs.rmSync((await zip(root, "main.py")).file);
    const { sha256 } = await zip(root, "main.py");
    assert.deepEqual(fs.readdirSync(zips), [`${sha256}.zip`, "recent.zip"]);
    assert.equal(fs.readFileSync(path.join(root, ".agentcore/.gitignore"), "utf8"), "*\n");
  });

  it("refuses Python dependencies that it cannot follow", async () => {
    const refused = (files, message) => refuses(zip(folderWith({ "main.py": "", ...files }), "main.py"), message);
    await refused({ Pipfile: `[packages]\nsix = "*"` }, /pipenv requirements/);
    await refused({ "requirements.txt": "-r base.txt" }, /base\.txt, which does not exist/);
    await refused({ "pyproject.toml": "\n[project" }, /pyproject\.toml:2 cannot be read/);
    const pinned = `[project]\ndependencies = ["Our_Lib"]\n[tool.uv.sources]\nour-lib = { index = "private" }`;
    await refused({ "pyproject.toml": pinned }, /takes Our_Lib from a source.*uv export/);
  });

  it("refuses an oversized zip and names its largest part", async () => {
    const root = folderWith(empty("main.py", "models/weights.bin"));
    fs.truncateSync(path.join(root, "models/weights.bin"), 751 * 2 ** 20);
    await refuses(zip(root, "main.py"), /751 MB unzipped, and Lambda allows 250 MB.*models \(751 MB\)/);
    await refuses(zip(root, "main.py", { host: "agent" }), /allows 750 MB/);
  });

  it("refuses a binary of another architecture in an agent", async () => {
    const root = folderWith({ "main.py": "", "arm.so": elf("arm64"), "fast.so": elf("x86_64") });
    await refuses(zip(root, "main.py", { host: "agent" }), /^fast\.so .* built for Linux x86_64/);
  });
});
