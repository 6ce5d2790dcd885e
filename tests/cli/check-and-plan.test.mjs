import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { run } from "../support/cli.mjs";
import { folderWith } from "../support/folders.mjs";
import { CODE, ECHO, tool } from "../support/trees.mjs";

const GOOD = {
  service: "shop",
  provider: { region: "eu-west-1" },
  functions: { echo: ECHO },
  ai: { tools: { a: tool() } },
};
const BAD = "ai:\n  agents:\n    bot:\n      gatway: x\n";

describe("check", () => {
  it("passes a good tree, found by its default name, without loading Pulumi", async () => {
    const probe =
      "process.on('exit', () => console.error(Object.keys(require.cache).filter((file) => file.includes('@pulumi')).length))";
    const folder = folderWith({ ...CODE, "serverless.yml": GOOD, "probe.cjs": probe });
    const result = await run(folder, ["check"], { NODE_OPTIONS: "--require ./probe.cjs" });
    assert.deepEqual(result, { status: 0, stdout: "serverless.yml: 0 errors, 0 warnings\n", stderr: "0\n" });
  });

  it("prints problems as JSON and exits with 1", async () => {
    const { status, stdout } = await run(folderWith({ ...CODE, "ai.yml": BAD }), ["check", "--json"]);
    const message = 'unknown key "gatway". Did you mean "gateway"?';
    assert.equal(status, 1);
    assert.deepEqual(JSON.parse(stdout), {
      problems: [{ severity: "error", path: "ai.agents.bot.gatway", file: "ai.yml", line: 4, message }],
    });
  });

  it("exits with 1 when there is no file, and with 2 on wrong usage", async () => {
    const folder = folderWith();
    const missing = await run(folder, ["check"]);
    assert.equal(missing.status, 1);
    assert.match(missing.stderr, /^error: there is no ai\.yml[^\n]*\n$/);
    assert.equal((await run(folder, ["check", "--jsn"])).status, 2);
    assert.equal((await run(folder, ["plan", "--format", "xml"])).status, 2);
  });
});

describe("plan", () => {
  it("lists the same resources from any folder, for the file's region and the given stage", async () => {
    const plan = () => run(folderWith({ ...CODE, "ai.yml": GOOD }), ["plan", "--stage", "prod", "--format", "json"]);
    const [first, second] = await Promise.all([plan(), plan()]);
    const { inputs } = JSON.parse(first.stdout).find(({ type }) => type.endsWith(":AgentcoreGatewayTarget"));
    assert.match(
      inputs.targetConfiguration.mcp.lambda.lambdaArn,
      /^arn:aws:lambda:eu-west-1:123456789012:function:shop-prod-ai-echo-/,
    );
    assert.equal(first.stdout, second.stdout);
  });

  it("reports a bad tree and broken code without a stack trace", async () => {
    const bad = await run(folderWith({ ...CODE, "ai.yml": BAD }), ["plan"]);
    const broken = await run(folderWith({ "echo.ts": "export const = 1", "ai.yml": GOOD }), ["plan"]);
    assert.match(bad.stderr, /ai\.yml:4: ai\.agents\.bot\.gatway/);
    assert.match(broken.stderr, /functions\.echo: .*echo\.ts/s);
    for (const { status, stdout, stderr } of [bad, broken]) {
      assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
      assert.doesNotMatch(stderr, /^\s+at /m);
    }
  });
});
