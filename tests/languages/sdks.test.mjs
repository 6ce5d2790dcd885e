import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "mocha";
import { argumentsOf } from "../docs/shell.mjs";
import { shellBlock } from "../support/docs.mjs";
import { repository } from "../support/folders.mjs";
import {
  assertSellsCoffee,
  assertTakesOver,
  contentOf,
  languageExample,
  pulumi,
  run,
  typescriptExample,
} from "../support/languages.mjs";

const fixture = (name) => fs.readFileSync(path.join(repository, "tests/fixtures/languages", name), "utf8");

const generateSdk = (language, folder) =>
  run(repository, "npx", ["tsx", "scripts/sdks/main.ts", language, path.join(folder, "sdks/agentcore")]);

/** `setUp` readies a copy of the example and may give the environment that it runs in. */
const LANGUAGES = {
  python: {
    program: "__main__.py",
    async setUp(folder) {
      await generateSdk("python", folder);
      await run(folder, "python3", ["-m", "venv", ".venv"]);
      await run(folder, ".venv/bin/pip", ["install", "--quiet", "-r", "requirements.txt", "mypy"]);
      const engine = await run(repository, "npm", ["run", "-s", "engine", "--", "--python"]);
      return { PATH: engine.trim() + path.delimiter + process.env.PATH };
    },
    typeCheck: (folder) => run(folder, ".venv/bin/mypy", ["--strict", "--implicit-reexport", "__main__.py"]),
  },
  go: {
    program: "main.go",
    async setUp(folder) {
      await generateSdk("go", folder);
      await run(folder, "go", ["mod", "tidy"]);
    },
  },
  java: {
    program: "src/main/java/coffee/App.java",
    async setUp(folder) {
      const args = await argumentsOf("pulumi", shellBlock("docs/installing.md", "package add /path/to/"));
      const inThisClone = args.map((word) => word.replace("/path/to/pulumi-agentcore/", repository));
      await pulumi(folder, inThisClone);
    },
  },
};

describe("programs that use a generated SDK", function () {
  this.timeout(900_000);
  let quickStart, wideTree;

  before(async () => {
    quickStart = await typescriptExample();
    wideTree = await typescriptExample({ "index.ts": fixture("index.ts") });
    await Promise.all([quickStart.up(), wideTree.up()]);
  });

  for (const [language, { program, setUp, typeCheck }] of Object.entries(LANGUAGES)) {
    describe(language, () => {
      let project, env;

      before(async () => {
        project = await languageExample(language);
        env = await setUp(project.folder);
      });

      it("deploys the example to the resources of the TypeScript one, and its tool answers", async () => {
        await typeCheck?.(project.folder);
        await project.up({ env });
        await assertSellsCoffee((await project.cloud()).store);
        assert.deepEqual(await contentOf(project), await contentOf(quickStart));
      });

      it("previews shorthands, full forms, unknowns and secrets, and takes over TypeScript's stack", async () => {
        project.write({ [program]: fixture(path.basename(program)) });
        await typeCheck?.(project.folder);
        fs.rmSync(path.join(project.folder, ".agentcore"), { recursive: true, force: true });
        const { changeSummary } = await project.preview({ env });
        const { resources } = await wideTree.exportState();
        assert.equal(changeSummary.create, resources.filter(({ type }) => !type.startsWith("pulumi:providers")).length);
        await assertTakesOver(project, wideTree, { env });
      });
    });
  }
});
