import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { before, describe, it } from "mocha";
import { parseIdl } from "../../dist/tree/tools/smithy/idl/index.js";
import { folderWith, writeFiles } from "../support/folders.mjs";
import { MODELS, modelPath, modelText } from "../support/smithy.mjs";

const VERSION = "1.73.0";
const dependency = (name) =>
  `<dependency><groupId>software.amazon.smithy</groupId><artifactId>${name}</artifactId><version>${VERSION}</version></dependency>`;
const POM = `<project>
  <modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>test</artifactId><version>1</version>
  <dependencies>${dependency("smithy-cli")}${dependency("smithy-aws-traits")}</dependencies>
</project>`;

describe("Smithy's own tooling", () => {
  let cwd;
  before(() => {
    cwd = folderWith({ "pom.xml": POM });
    execFileSync("mvn", ["-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=jars"], { cwd });
  });

  function officialAst(file) {
    const command = ["-Dfile.encoding=UTF-8", "-cp", path.join("jars", "*"), "software.amazon.smithy.cli.SmithyCli"];
    const models = [path.join("jars", `smithy-aws-traits-${VERSION}.jar`), file];
    const ast = JSON.parse(execFileSync("java", [...command, "ast", "--flatten", ...models], { cwd }));
    const own = Object.entries(ast.shapes).filter(([id]) => id.startsWith("example."));
    return { ...ast, shapes: Object.fromEntries(own) };
  }

  for (const name of MODELS) {
    it(`yields the recorded AST for ${name}.smithy, and accepts ours`, () => {
      const recorded = JSON.parse(modelText(`${name}.json`));
      assert.deepEqual(officialAst(modelPath(`${name}.smithy`)), recorded);
      writeFiles(cwd, { "ours.json": parseIdl(modelText(`${name}.smithy`)) });
      assert.deepEqual(officialAst("ours.json"), recorded);
    });
  }
});
