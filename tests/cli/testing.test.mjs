import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Role } from "@pulumi/aws/iam/role.js";
import * as pulumi from "@pulumi/pulumi";
import { after, before, describe, it } from "mocha";
import { Ai } from "pulumi-agentcore";
import { runLocally } from "pulumi-agentcore/testing";
import { SHOP, SHOP_TOOLS } from "../support/dev.mjs";
import { codeBlocks } from "../support/docs.mjs";
import { folderWith, repository } from "../support/folders.mjs";

const { functions, ai } = SHOP["ai.yml"];

describe("runLocally", () => {
  const previous = process.cwd();
  before(() => process.chdir(folderWith({ ...SHOP, "broken/h.ts": "export const handler = (" })));
  after(() => process.chdir(previous));

  it("hands back gateways that list and call behind every authorizer", async () => {
    const { emit } = process;
    const stack = await runLocally(async () => new Ai("shop", { functions, ...ai }), { region: "eu-west-1" });
    try {
      assert.equal(process.emit, emit);
      assert.deepEqual(Object.keys(stack.gateways), ["iam", "jwt", "open"]);
      for (const gateway of Object.values(stack.gateways)) {
        assert.equal((await gateway.listTools()).length, SHOP_TOOLS.length);
        assert.deepEqual(await gateway.call("prices___get_price", { item: "mocha" }), { item: "mocha", price: 2.5 });
      }
      await assert.rejects(stack.gateways.iam.call("prices___get_price", { item: "tea" }), /internal error/);
      assert.match(stack.logs.join("\n"), /failed: Error: sold out/);
      assert.ok(stack.result instanceof Ai);
      assert.equal(stack.resources.filter(({ type }) => type.endsWith(":AgentcoreGateway")).length, 3);
    } finally {
      await stack.close();
    }
  });

  const withFunction = (settings) => () =>
    new Ai("shop", { ...ai, functions: { pricing: { ...functions.pricing, ...settings } } });
  for (const [what, program, message] of [
    ["a tree", withFunction({ timeout: 0 }), /timeout/],
    ["an Output leaf", () => withFunction({ timeout: pulumi.output(0) })(), /timeout/],
    ["code", withFunction({ path: "broken", handler: "h.handler" }), /h\.ts/],
    ["a resource", () => new Role("role", { assumeRolePolicy: "{" }), /creating role/],
  ]) {
    it(`rejects when ${what} is refused, and a run beside it is unharmed`, async () => {
      const [stack] = await Promise.all([runLocally(withFunction({})), assert.rejects(runLocally(program), message)]);
      await stack.close();
      assert.equal(stack.resources.filter(({ type }) => type.endsWith(":Function")).length, 1);
    });
  }

  it("passes the manual's test", async () => {
    const folder = folderWith({
      ...SHOP,
      "ai.yml": { functions, ai: { tools: ai.tools } },
      "tests/shop.test.mjs": codeBlocks("docs/testing.md", "js")[0].code,
    });
    fs.mkdirSync(path.join(folder, "node_modules"));
    fs.symlinkSync(repository, path.join(folder, "node_modules/pulumi-agentcore"), "junction");
    const args = ["--test-reporter=tap", "tests/shop.test.mjs"];
    assert.match((await promisify(execFile)(process.execPath, args, { cwd: folder })).stdout, /^# pass 1$/m);
  });
});
