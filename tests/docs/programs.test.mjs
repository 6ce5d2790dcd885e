import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { transformSync } from "esbuild";
import { describe, it } from "mocha";
import { run } from "../support/cli.mjs";
import { deploy } from "../support/deploy.mjs";
import { startDev } from "../support/dev.mjs";
import { codeBlocks, readPage } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";

describe("the manual's programs", () => {
  it("shows the quick start in the README as `npm start` runs it", () => {
    assert.equal(codeBlocks("README.md", "ts")[0].code, readPage("examples/quick-start/index.ts"));
  });

  it("serves the tree of the page on `dev`, and answers its call", async () => {
    const page = "docs/local-development.md";
    const fixtures = ["handlers/pricing.ts", "pricing.tools.json"];
    const dev = await startDev({
      ...Object.fromEntries(fixtures.map((file) => [file, readPage(`tests/fixtures/docs/${file}`)])),
      "ai.yml": codeBlocks(page, "yaml")[0].code,
    });
    try {
      const [, ...words] = /^npx pulumi-agentcore (call) (\S+) '(.+)'/m.exec(codeBlocks(page, "sh")[0].code);
      assert.equal(JSON.parse((await run(dev.folder, words)).stdout).price, 2.5);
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
