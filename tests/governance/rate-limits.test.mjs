import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import cloudFormation from "@aws/cloudformation-validate";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { post, servingEachTest } from "../support/served-stack.mjs";
import { assertProblems, read } from "../support/trees.mjs";
import { JWT, treeWith } from "./support.mjs";

const AT = "gateways.default.rateLimits";

/** Inputs as aws-native sends them: property names get a capital, and the keys of a map stay. */
function toProperties(value) {
  if (Array.isArray(value)) return value.map(toProperties);
  if (typeof value !== "object") return value;
  const convert = ([key, part]) => [
    key[0].toUpperCase() + key.slice(1),
    key === "dimensions" ? part : toProperties(part),
  ];
  return Object.fromEntries(Object.entries(value).map(convert));
}

function findingsOf(validator, inputs) {
  const Resources = { Limit: { Type: "AWS::BedrockAgentCore::GatewayRateLimit", Properties: toProperties(inputs) } };
  const diagnostics = validator.validate(new cloudFormation.TemplateContent(JSON.stringify({ Resources })));
  return diagnostics.filter(({ severity }) => !/^(info|debug)/i.test(severity)).map(({ message }) => message);
}

describe("rate limits", () => {
  const start = servingEachTest();

  it("are refused where AWS would refuse or ignore them", () => {
    const limits = [
      {},
      { tool: "ecko" },
      { tool: "echo" },
      { tool: "echo" },
      { tool: "*", caller: "arn:aws:iam::123456789012:role/a" },
      { caller: "bob" },
      { caller: "*", claim: "team" },
    ];
    assertProblems(read(treeWith({ rateLimits: limits.map((limit) => ({ ...limit, requests: 1 })) })), {
      [`${AT}[0]`]: /needs tool, caller or both/,
      [`${AT}[1].tool`]: /Did you mean "echo"/,
      [`${AT}[3]`]: /rateLimits\[2\]/,
      [`${AT}[4].caller`]: /named tool/,
      [`${AT}[5].caller`]: /IAM ARN/,
      [`${AT}[6].claim`]: /CUSTOM_JWT/,
    });
  });

  it("pass AWS's CloudFormation schema, which refuses bad inputs", async () => {
    const common = [
      { tool: "*" },
      { tool: "echo___say" },
      { tool: "pay" },
      { caller: "*" },
      { tool: "pay", caller: "*" },
      { tool: "*", caller: "*" },
    ].map((limit) => ({ ...limit, requests: 10 }));
    const ofTeam = { caller: "blue", claim: "team_id", requests: 0, period: "second" };
    const stacks = [
      await deploy(treeWith({ rateLimits: common })),
      await deploy(treeWith({ authorizer: JWT, rateLimits: [...common, ofTeam] })),
    ];
    const all = stacks.flatMap(({ plan }) =>
      plan.filter(({ type }) => type.startsWith("aws-native:")).map(({ inputs }) => inputs),
    );
    assert.equal(all.length, 11);
    const validator = new cloudFormation.SchemaValidator();
    for (const inputs of all) assert.deepEqual(findingsOf(validator, inputs), []);
    const entryWith = (rate, period) => ({ entries: [{ ...all[0].entries[0], requests: [{ rate, period }] }] });
    for (const fault of [
      { dimensionKeys: ["colour"] },
      { rateLimitId: "a b" },
      { burst: 1 },
      entryWith(-1, "minute"),
      entryWith(1, "hour"),
    ]) {
      assert.notDeepEqual(findingsOf(validator, { ...all[0], ...fault }), [], JSON.stringify(fault));
    }
    validator.free();
  });

  it("are planned for a file in any region", async () => {
    const tree = {
      service: "shop",
      provider: { region: "eu-west-1" },
      ai: { gateways: { desk: { rateLimits: { caller: "*", requests: 1 } } } },
    };
    const args = [path.join(repository, "dist/cli/main.js"), "plan", "--format", "json"];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: folderWith({ "ai.yml": tree }) });
    assert.equal(JSON.parse(stdout).filter(({ type }) => type.endsWith(":GatewayRateLimit")).length, 1);
  });

  it("trip for each tool apart, and an exact entry beats *", async () => {
    const rateLimits = [
      { tool: "*", requests: 1 },
      { tool: "echo___say", requests: 2 },
    ];
    const { url } = await start(await deploy(treeWith({ authorizer: "NONE", rateLimits })));
    const statuses = [];
    for (const name of ["echo___say", "echo___say", "echo___say", "pay___refund", "pay___refund"]) {
      statuses.push((await post(url, "tools/call", { name })).status);
    }
    assert.deepEqual(statuses, [200, 200, 429, 200, 429]);
    assert.equal((await post(url, "tools/list")).status, 200);
  });
});
