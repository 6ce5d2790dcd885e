import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { RULES } from "../../dist/policy/rules/index.js";
import { CASES, OPTIONS } from "../policy/cases.mjs";
import { findingsIn, programOf, withPack } from "../policy/engine.mjs";
import { allow, providerArn, resourcesOf, trust } from "../policy/resources.mjs";
import { engineProject } from "../support/engine.mjs";

const PROVIDERS = ["aws", "aws-native"];

/** Previews one faulty stack for each rule and provider, all in one program. */
async function assertAllReported(rules, providers) {
  const stacks = providers.flatMap((provider) =>
    rules.map((rule, index) => {
      const prefix = `${provider}${index}`;
      const [build] = Object.values(CASES[rule.name].fail);
      return { rule, prefix, resources: build(resourcesOf(provider, prefix)) };
    }),
  );
  const program = programOf(stacks.flatMap(({ resources }) => resources));
  const project = await engineProject({ ...program, "config.json": OPTIONS });
  const result = await project.local("preview", ...withPack("config.json"));

  assert.equal(result.status, 1, result.output);
  const decided = findingsIn(result).filter(({ undecided }) => !undecided);
  for (const { rule, prefix } of stacks) {
    const finding = decided.find((it) => it.rule === rule.name && it.resource.startsWith(`${prefix}-`));
    assert.equal(finding?.level, rule.level, `${prefix} ${rule.name}\n${result.output}`);
  }
}

describe("the policy pack on hand-written resources, under the engine", () => {
  // The local cloud refuses this rule's fault too, which ends a preview before its other resources are seen.
  const endsPreview = ({ name }) => name === "jwt-binding-required";

  it("reports every rule at its level in a first preview, for both providers", async () => {
    await assertAllReported(
      RULES.filter((rule) => !endsPreview(rule)),
      PROVIDERS,
    );
    for (const provider of PROVIDERS) await assertAllReported(RULES.filter(endsPreview), [provider]);
  });

  it("finds nothing in a stack without AgentCore, even with the strict config", async () => {
    const resources = PROVIDERS.flatMap((provider) => {
      const r = resourcesOf(provider, provider);
      const role = r.role({ trusted: trust(undefined, { Service: "lambda.amazonaws.com" }) });
      return [role, ...r.attachedPolicy([allow("*", "*")]), r.function(), r.permission("*")];
    });
    const project = await engineProject(programOf(resources));
    const result = await project.succeed("preview", ...withPack("node_modules/pulumi-agentcore/policy/strict.json"));
    assert.match(result.output, /✅ agentcore@/);
    assert.deepEqual(findingsIn(result), []);
  });

  it("stops `up` before anything is created, and `up --skip-preview` before the faulty resource", async () => {
    const r = resourcesOf("aws", "shop");
    const target = r.target(
      { mcpServer: { endpoint: "https://mcp.example.com/mcp" } },
      { apiKey: { providerArn: providerArn("apikey") } },
    );
    const project = await engineProject({
      ...programOf([r.role(), r.gateway({ authorizerType: "NONE" }), target]),
      "config.json": { "gateway-authorizer-required": { allowedGateways: ["shop-gateway"] } },
    });
    const up = async (...flags) => {
      const result = await project.local("up", "--yes", ...flags, ...withPack("config.json"));
      assert.equal(result.status, 1, result.output);
      const stopped = findingsIn(result).filter(({ level }) => level === "mandatory");
      assert.deepEqual(
        stopped.map(({ rule }) => rule),
        ["no-credentials-behind-open-gateway"],
      );
      return (await project.cloud()).store.all().map(({ name }) => name);
    };
    assert.deepEqual(await up(), []);
    assert.deepEqual((await up("--skip-preview")).sort(), ["shop-gateway", "shop-role"]);
  });

  it("lets a doubt pass the preview, and settles it in the update", async () => {
    const project = await engineProject({
      "index.js": `
        const { Role } = require("@pulumi/aws/iam/role");
        const { RolePolicy } = require("@pulumi/aws/iam/rolePolicy");
        const role = new Role("role", ${JSON.stringify(resourcesOf("aws", "shop").role().inputs)});
        const policy = role.arn.apply(() => '${JSON.stringify({ Statement: [allow("kms:Decrypt", "*")] })}');
        new RolePolicy("late", { role: role.id, policy });`,
    });
    const result = await project.local("up", "--yes", ...withPack());
    assert.equal(result.status, 1, result.output);
    assert.deepEqual(findingsIn(result), [
      { level: "advisory", rule: "role-no-wildcards", resource: "late", undecided: true },
      { level: "mandatory", rule: "role-no-wildcards", resource: "late", undecided: false },
    ]);
    assert.deepEqual(
      (await project.cloud()).store.all().map(({ name }) => name),
      ["role"],
    );
  });
});
