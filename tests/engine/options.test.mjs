import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { engineProject } from "../support/engine.mjs";
import { CODE, lambdaArn, tool } from "../support/trees.mjs";

const tools = JSON.stringify({ echo: tool(lambdaArn("echo")) });
const program = (body) => ({ "index.js": `const { Ai } = require("pulumi-agentcore");\n${body}` });

describe("Pulumi's options and unknown values, under the real engine", () => {
  it("let a protected component take new code", async () => {
    const project = await engineProject({
      ...CODE,
      ...program('new Ai("shop", { agents: { bot: {} } }, { protect: true });'),
    });
    await project.up();
    project.write({ "agent.py": "print('edited')" });
    assert.equal((await project.up()).replace, 1);
  });

  it("let a first preview pass with a provider and an alias that it does not know yet", async () => {
    const project = await engineProject(
      program(`
        const { Provider } = require("@pulumi/aws/provider");
        const key = new (require("@pulumi/aws/kms/key").Key)("key");
        const alias = new (require("@pulumi/aws/kms/alias").Alias)("key", { name: "alias/new", targetKeyId: key.id });
        const provider = new Provider("later", { region: key.arn.apply((arn) => arn.split(":")[3]) });
        new Ai("later", { tools: ${tools}, kmsKey: "alias/old" }, { providers: [provider] });
        new Ai("keyed", { tools: ${tools}, kmsKey: alias.name });`),
    );
    const { steps } = await project.preview();
    const gateways = steps.filter(({ urn }) => urn.includes(":AgentcoreGateway::"));
    // This is how Pulumi writes a value that it does not know.
    const unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
    assert.deepEqual(
      gateways.map(({ newState }) => newState.inputs.kmsKeyArn),
      [unknown, unknown],
    );
  });

  it("warn at preview of a role that needs more managed policies than the default quota", async () => {
    const project = await engineProject(
      program(`
        const range = (count, prefix) => Array.from({ length: count }, (_, index) => prefix + index);
        const managedPolicies = range(10, "arn:aws:iam::aws:policy/Policy");
        const statements = [{ Effect: "Allow", Action: "s3:GetObject", Resource: range(300, "arn:aws:s3:::bucket/") }];
        new Ai("shop", {
          gateways: { full: { role: { managedPolicies } }, over: { role: { managedPolicies, statements } } },
        });`),
    );
    const warnings = (await project.preview()).diagnostics.filter(({ message }) => message.includes("quota"));
    assert.deepEqual(
      warnings.map(({ urn }) => urn.split("::").at(-1)),
      ["shop.gateway.over"],
    );
    assert.match(warnings[0].message, /needs 11 managed policies: 1 for its grants and 10 from managedPolicies/);
  });
});
