import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { transformSync } from "esbuild";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { startDev, until } from "../support/dev.mjs";
import { codeBlocks, readPage, shellBlock } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { argumentsOf, linkCommand, runShell } from "./shell.mjs";

describe("the manual's programs", () => {
  it("shows the quick start in the README as `npm start` runs it", () => {
    assert.equal(codeBlocks("README.md", "ts")[0].code, readPage("examples/quick-start/index.ts"));
  });

  it("serves the tree of the page on `dev`, and answers its call", async () => {
    const page = "docs/local-development.md";
    const fixtures = ["handlers/pricing.ts", "pricing.tools.json"];
    const [serve, call] = shellBlock("docs/local-development.md", "second terminal").split(/\n(.*)/s);
    const [program, command, ...args] = await argumentsOf("npx", serve);
    // `startDev` runs this on a free port, since the default one may be in use.
    assert.deepEqual([program, command], ["pulumi-agentcore", "dev"]);
    const files = {
      ...Object.fromEntries(fixtures.map((file) => [file, readPage(`tests/fixtures/docs/${file}`)])),
      "ai.yml": codeBlocks(page, "yaml")[0].code,
    };
    const dev = await startDev(files, { args });
    try {
      linkCommand(dev.folder);
      assert.equal(JSON.parse(await runShell(dev.folder, call)).price, 2.5);
      await until(() => dev.output.includes("prices___get_price", dev.output.indexOf("Serving ")));
    } finally {
      await dev.stop();
    }
  });

  it("deploys the gateway and agent that stand alone", async () => {
    const { code } = transformSync(codeBlocks("docs/gateways.md", "ts")[0].code, { loader: "ts", format: "cjs" });
    const folder = folderWith();
    fs.cpSync(path.join(repository, "tests/fixtures/docs"), folder, { recursive: true });
    const stack = await deploy(() => new Function("require", code)(createRequire(import.meta.url)), { folder });
    const { environmentVariables } = stack.one("AgentcoreAgentRuntime");
    assert.equal(environmentVariables.BEDROCK_AGENTCORE_GATEWAY_URL, stack.one("AgentcoreGateway").gatewayUrl);
  });
});
