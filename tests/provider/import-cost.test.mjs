import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "mocha";
import { repository } from "../support/folders.mjs";
import { run, typescriptExample } from "../support/languages.mjs";

const inPackages = (files, names) => files.filter((file) => new RegExp(`node_modules.(${names.join("|")})`).test(file));

const LIST_MODULES = `
import { createRequire } from "node:module";
import { deploy } from "./tests/support/deploy.mjs";
import { ECHO, tool } from "./tests/support/trees.mjs";
await deploy({ functions: { echo: ECHO }, tools: { say: tool() } });
console.log(Object.keys(createRequire(import.meta.url).cache).join("\\n"));
`;

describe("what a TypeScript program pays for importing the package", () => {
  it("compiles without the declarations of any AWS SDK", async () => {
    const { folder } = await typescriptExample();
    const compiler = path.join(repository, "node_modules/typescript/bin/tsc");
    const files = (await run(folder, process.execPath, [compiler, "--listFilesOnly"])).split("\n");
    assert.ok(files.some((file) => file.endsWith("dist/components/ai.d.ts")));
    assert.deepEqual(inPackages(files, ["@pulumi.aws", "@pulumi.docker", "@aws-sdk"]), []);
  });

  it("loads a few files of the AWS provider's SDK for a Lambda tool, and nothing for other kinds of tree", async () => {
    const files = (await run(repository, process.execPath, ["--input-type=module", "-e", LIST_MODULES])).split("\n");
    const { length } = inPackages(files, ["@pulumi.aws"]);
    assert.ok(length > 0 && length < 40, `${length} modules of @pulumi/aws`);
    const unused = ["@pulumi.aws-native", "@pulumi.docker", "@pulumi.policy", "@aws-sdk", "@scalar", "@cedar-policy"];
    assert.deepEqual(inPackages(files, unused), []);
  });
});
