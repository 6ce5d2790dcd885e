import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { describe, it } from "mocha";
import { folderWith, writeFiles } from "../support/folders.mjs";
import { call, elf, filesIn, installed, namesIn, refuses, unzip, withEnvironment, zip } from "./support.mjs";

const exporting = (value) => ({ "index.js": `module.exports = ${value};` });
const packagesIn = (built) =>
  namesIn(built).flatMap((name) => /^node_modules\/(.*)\/package\.json$/.exec(name)?.[1] ?? []);

function tarball(name, files, manifest = {}) {
  const folder = folderWith(installed(name, files, manifest));
  execFileSync("tar", ["czf", "package.tgz", "-C", "node_modules", name], { cwd: folder });
  return fs.readFileSync(path.join(folder, "package.tgz"));
}

describe("Node zips", () => {
  withEnvironment(() => ({ XDG_CACHE_HOME: folderWith(), npm_config_cache: folderWith(), npm_config_offline: "true" }));

  describe("of TypeScript", () => {
    it("run with top-level await, require in a dependency, and data beside each module", async () => {
      const root = folderWith({
        "package.json": { type: "module", dependencies: { old: "1" } },
        ...installed("old", exporting(`require("path").posix.sep`)),
        "src/h.ts": `import sep from "old"; import { a } from "./lib/a.js"; import { b } from "../b.js";
          const ready: string = await Promise.resolve(sep); export const handler = () => [ready, a, b];`,
        "src/lib/a.ts": `import fs from "node:fs"; export const a = fs.readFileSync(new URL("a.txt", import.meta.url), "utf8");`,
        "b.ts": `import fs from "node:fs"; export const b = fs.readFileSync(__dirname + "/b.txt", "utf8");`,
        "src/lib/a.txt": "A",
        "b.txt": "B",
      });
      assert.deepEqual(call(await zip(root, "src/h.ts")), ["/", "A", "B"]);
    });

    for (const [format, start] of Object.entries({ CommonJS: "", "a module": "await 0;" })) {
      it(`resolve paths from the file that names them, as ${format}`, async () => {
        const root = folderWith({
          "h.ts": `${start} export { handler } from "./lib/a";`,
          "lib/a.ts": `import fs from "node:fs";
            const places = [require.resolve("./a.txt"), new URL(import.meta.resolve("./a.txt"))];
            export const handler = () => places.map((place) => fs.readFileSync(place, "utf8"));`,
          "lib/a.txt": "A",
        });
        assert.deepEqual(call(await zip(root, "h.ts")), ["A", "A"]);
      });
    }

    it("run with a __dirname of their own making, and with path aliases", async () => {
      const root = folderWith({
        "tsconfig.json": { compilerOptions: { paths: { "@lib/*": ["./lib/*"] } } },
        "h.ts": `export { handler } from "@lib/a";`,
        "lib/a.ts": `import path from "path"; import url from "url";
          const __dirname = path.dirname(url.fileURLToPath(import.meta.url));
          export const handler = () => path.basename(__dirname);`,
      });
      assert.equal(call(await zip(root, "h.ts")), "lib");
    });

    it("keep whole the packages that have addons or read their own files", async () => {
      const root = folderWith({
        "package.json": { dependencies: { plain: "1", addon: "1" } },
        ...installed("plain", exporting(`require("reader")`), { dependencies: { reader: "1" } }),
        ...installed("reader", {
          ...exporting(`require("fs").readFileSync(__dirname + "/a.txt", "utf8")`),
          "a.txt": "A",
        }),
        ...installed("addon", { ...exporting(2), "arm.node": elf("arm64"), "intel.node": elf("x86_64") }),
        "h.ts": `import plain from "plain"; import addon from "addon"; export const handler = () => [plain, addon];`,
      });
      const built = await zip(root, "h.ts", { host: "agent", patterns: ["!node_modules/**"] });
      assert.deepEqual(call(built), ["A", 2]);
      assert.deepEqual(packagesIn(built), ["addon", "reader"]);
      assert.deepEqual(
        namesIn(built).filter((name) => name.endsWith(".node")),
        ["node_modules/addon/arm.node"],
      );
    });
  });

  describe("of JavaScript", () => {
    it("take from the program's package.json only what the code uses", async () => {
      const dependencies = { "@pulumi/aws": "7", used: "1", named: "1", unused: "1" };
      const outer = folderWith({
        "package.json": { type: "module", dependencies, devDependencies: { tool: "1" } },
        ...installed("used", { "index.js": "module.exports = (name) => require(name);" }),
        ...installed("named", exporting(3)),
        ...Object.assign({}, ...["@pulumi/aws", "unused", "tool"].map((name) => installed(name, exporting(0)))),
        "app/h.js": `import load from "used"; export const handler = () => load("named");`,
      });
      const built = await zip(path.join(outer, "app"), "h.js");
      assert.equal(call(built), 3);
      assert.deepEqual(packagesIn(built), ["named", "used"]);
    });

    it("give each package the version that it asked for", async () => {
      const root = folderWith({
        "package.json": { dependencies: { a: "1", b: "1" } },
        ...installed("a", exporting(`require("b")`), { dependencies: { b: "2" } }),
        ...installed("a/node_modules/b", exporting(2), { version: "2.0.0" }),
        ...installed("b", exporting(1)),
        "h.js": `exports.handler = () => [require("a"), require("b")];`,
      });
      assert.deepEqual(call(await zip(root, "h.js")), [2, 1]);
    });

    it("need no install if the code imports nothing but what Lambda has", async () => {
      const root = folderWith({
        "package.json": { dependencies: { absent: "1" } },
        "h.js": `exports.handler = () => require("os").EOL.length > 0 || require("@aws-sdk/client-s3");`,
      });
      const built = await zip(root, "h.js");
      assert.deepEqual([call(built), built.messages], [true, []]);
    });

    it("carry what they import from outside their folder", async () => {
      const outer = folderWith({
        "app/h.js": `exports.handler = () => require("../shared");`,
        "app/m.mjs": `import value from "../shared.js"; export const handler = () => value;`,
        "shared.js": "module.exports = 4",
      });
      for (const entry of ["h.js", "m.mjs"]) assert.equal(call(await zip(path.join(outer, "app"), entry)), 4);
    });

    it("start an agent's .mjs or .cjs entry as the main module", async () => {
      const root = folderWith({
        "a.cjs": "console.log(require.main === module)",
        "b.mjs": "console.log(await import.meta.filename === process.argv[1])",
      });
      for (const entry of ["a.cjs", "b.mjs"]) {
        const built = await zip(root, entry, { host: "agent" });
        assert.equal(String(execFileSync(process.execPath, [built.entry], { cwd: unzip(built) })), "true\n");
      }
    });
  });

  describe("with dependencies to install", () => {
    const project = () => ({
      "package.json": { dependencies: { "@pulumi/pulumi": "3", greet: "file:greet.tgz" } },
      "greet.tgz": tarball("greet", exporting(`"hello"`)),
      "h.js": `exports.handler = () => require("greet");`,
      "t.ts": `import greet from "greet"; export const handler = () => greet;`,
    });

    it("install once, outside the project, and give the same bytes elsewhere", async () => {
      const files = project();
      const root = folderWith(files);
      const built = await Promise.all([zip(root, "h.js"), zip(root, "t.ts")]);
      assert.deepEqual(built.map(call), ["hello", "hello"]);
      assert.equal(built.flatMap(({ messages }) => messages).length, 1);
      assert.deepEqual(fs.readdirSync(root), [".agentcore", ...Object.keys(files)].sort());

      writeFiles(root, { "h.js": `exports.handler = () => require("greet") + "!";` });
      const edited = await zip(root, "h.js");
      assert.deepEqual([call(edited), edited.messages], ["hello!", []]);

      const ready = folderWith({ ...files, ...installed("greet", exporting(`"hello"`)) });
      const again = await Promise.all([zip(ready, "h.js"), zip(ready, "t.ts")]);
      assert.deepEqual(again.map(filesIn), built.map(filesIn));
    });

    it("do not trust a node_modules that the lockfile has left behind", async () => {
      const packages = { "node_modules/greet": { version: "1.0.0", resolved: "file:greet.tgz" } };
      const stale = installed("greet", exporting(`"old"`), { version: "0.9.0" });
      const root = folderWith({ ...project(), ...stale, "package-lock.json": { lockfileVersion: 3, packages } });
      assert.equal(call(await zip(root, "h.js")), "hello");
    });

    it("refuse a dependency with no build for the target", async () => {
      const root = folderWith({
        ...project(),
        "greet.tgz": tarball("greet", { ...exporting(1), "a.node": elf("x86_64") }),
      });
      await refuses(zip(root, "h.js"), /greet has no build for Linux arm64/);
      assert.equal(call(await zip(root, "h.js", { architecture: "x86_64" })), 1);
    });

    it("show no credentials when the install fails", async () => {
      const registry = http.createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
      await once(registry, "listening");
      Object.assign(process.env, { npm_config_offline: "false", npm_config_noproxy: "127.0.0.1" });
      const greet = `http://user:hunter2@127.0.0.1:${registry.address().port}/hunter2/greet.tgz?token=hunter2`;
      const root = folderWith({ ...project(), "package.json": { dependencies: { greet } } });
      await refuses(zip(root, "h.js"), /^npm could not install(?![^]*hunter2)[^]*greet\.tgz/).finally(() =>
        registry.close(),
      );
    });
  });

  describe("are refused", () => {
    it("for a syntax error, which fails no other function", async () => {
      const root = folderWith({ "bad.ts": "\nconst = 1;", "good.ts": "export const handler = () => 1;" });
      const [built] = await Promise.all([zip(root, "good.ts"), refuses(zip(root, "bad.ts"), /bad\.ts:2:7: Expected/)]);
      assert.equal(call(built), 1);
    });

    it("for an import that would be missing, unless the code expects that", async () => {
      const root = folderWith({
        "package.json": { devDependencies: { tool: "1" } },
        ...installed("tool", exporting(1)),
        "a.js": `require("tool");`,
        "b.ts": `import "absent";`,
        "c.js": `require("./absent");`,
        "d.js": `exports.handler = () => { try { return require("tool"); } catch { return 0; } };`,
        "e.js": `require("./d.js");`,
      });
      await refuses(zip(root, "a.js"), /a\.js:1:9: Could not resolve "tool"\. .*"dependencies"/);
      await refuses(zip(root, "b.ts"), /b\.ts:1:8: Could not resolve "absent"/);
      await refuses(zip(root, "c.js"), /Could not resolve "\.\/absent"/);
      await refuses(zip(root, "e.js", { patterns: ["!d.js"] }), /imports d\.js, which the package patterns leave out/);
      assert.equal(call(await zip(root, "d.js")), 0);
    });

    it("for importing Pulumi or a secret", async () => {
      const root = folderWith({
        "a.js": `require("@pulumi/aws")`,
        "b.ts": `export * as a from "./.env.json"`,
        ".env.json": {},
      });
      await refuses(zip(root, "a.js"), /imports @pulumi\/aws/);
      await refuses(zip(root, "b.ts"), /\.env\.json, which may hold secrets/);
    });

    it("for an agent that asks for another Node", async () => {
      const root = folderWith({ "package.json": { engines: { node: "20.x" } }, "a.js": "" });
      await refuses(zip(root, "a.js", { host: "agent" }), /engines\.node "20\.x", and agents run on Node 22/);
    });
  });
});
