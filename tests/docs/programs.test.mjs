import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { transformSync } from "esbuild";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { codeBlocks, readPage } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";

describe("the manual's programs", () => {
  it("shows the quick start in the README as `npm start` runs it", () => {
    assert.equal(codeBlocks("README.md", "ts")[0].code, readPage("examples/quick-start/index.ts"));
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
