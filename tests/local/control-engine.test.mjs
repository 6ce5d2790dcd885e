import assert from "node:assert/strict";
import { before, describe, it } from "mocha";
import { TYPES } from "../../dist/local/resources/types.js";
import { allow, lambdaTarget, OUTSIDE_FUNCTION, trust } from "../support/declarations.mjs";
import { engineProject } from "../support/engine.mjs";

const PROGRAM = `
const pulumi = require("@pulumi/pulumi");
const { Provider } = require("@pulumi/aws/provider");
const { Role } = require("@pulumi/aws/iam/role");
const { RolePolicy } = require("@pulumi/aws/iam/rolePolicy");
const { LogGroup } = require("@pulumi/aws/cloudwatch/logGroup");
const { BucketObjectv2 } = require("@pulumi/aws/s3/bucketObjectv2");
const { AgentcoreGateway } = require("@pulumi/aws/bedrock/agentcoreGateway");
const { AgentcoreGatewayTarget } = require("@pulumi/aws/bedrock/agentcoreGatewayTarget");
const { getRegionOutput } = require("@pulumi/aws/getRegion");
const { gateway: settings, deleteBeforeReplace, targets = 1 } = require("./settings.json");

const role = new Role("role", { assumeRolePolicy: ${JSON.stringify(trust("bedrock-agentcore"))} });
const grant = new RolePolicy("grant", { role: role.name, policy: ${JSON.stringify(allow("lambda:InvokeFunction", OUTSIDE_FUNCTION))} });
const gateway = new AgentcoreGateway(
  "gateway",
  { name: "shop", roleArn: role.arn, authorizerType: "NONE", tags: { token: pulumi.secret("hunter2") }, ...settings },
  { deleteBeforeReplace },
);
for (let index = 0; index < targets; index++) {
  const inputs = { ...${JSON.stringify(lambdaTarget())}, gatewayIdentifier: gateway.gatewayId };
  new AgentcoreGatewayTarget("target" + index, inputs, { dependsOn: grant, replaceOnChanges: ["gatewayIdentifier"] });
}
new BucketObjectv2("notes", { bucket: "files", source: new pulumi.asset.FileAsset(__dirname + "/notes.txt") });

const provider = new Provider("beijing", { region: "cn-north-1" });
exports.there = new LogGroup("there", { name: "logs" }, { provider }).arn;
exports.here = new LogGroup("here", { name: "logs" }).arn;
exports.region = getRegionOutput({}, { provider }).region;
exports.url = gateway.gatewayUrl;
`;

describe("the local cloud under the real engine", function () {
  this.timeout(180_000);
  let project;
  const configure = (settings) => project.write({ "settings.json": settings });
  const failingUp = async (...args) => {
    const { status, output } = await project.local("up", "--yes", "--skip-preview", ...args);
    assert.notEqual(status, 0, output);
    return output;
  };

  before(async () => {
    project = await engineProject({ "index.js": PROGRAM, "notes.txt": "notes", "settings.json": {} });
    const { output } = await project.succeed("up", "--yes");
    assert.doesNotMatch(output, /expected to have version/);
  });

  it("deploys each resource in its provider's region", async () => {
    const { here, there, region } = await project.outputs();
    assert.equal(here, "arn:aws:logs:us-east-1:123456789012:log-group:logs");
    assert.equal(there, "arn:aws-cn:logs:cn-north-1:123456789012:log-group:logs");
    assert.equal(region, "cn-north-1");
  });

  it("keeps secrets out of the engine's state, and changes nothing from a copy after a refresh", async () => {
    const copy = project.copy();
    assert.deepEqual(await copy.up("--refresh"), {});
    assert.doesNotMatch(JSON.stringify(await copy.exportState()), /hunter2/);
  });

  it("previews an update by its path, with ids that stay known", async () => {
    configure({ gateway: { description: "The shop" } });
    const changes = (await project.preview()).steps.filter(({ op }) => op !== "same");
    assert.deepEqual(
      changes.map(({ op, detailedDiff }) => [op, Object.keys(detailedDiff)]),
      [["update", ["description"]]],
    );
  });

  it("refuses a bad name already in a preview", async () => {
    configure({ gateway: { name: "the_shop" } });
    assert.match((await project.local("preview")).output, /name must match/);
  });

  it("replaces a gateway under its own name only when it is deleted first", async () => {
    configure({ gateway: { authorizerType: "AWS_IAM" } });
    assert.match(await failingUp(), /ConflictException/);
    configure({ gateway: { authorizerType: "AWS_IAM" }, deleteBeforeReplace: true });
    assert.equal((await project.up()).replace, 2);
  });

  it("throttles more than five target operations at once", async () => {
    configure({ gateway: { authorizerType: "AWS_IAM" }, targets: 20 });
    assert.match(await failingUp("--parallel", "20"), /ThrottlingException/);
  });

  it("destroys everything", async () => {
    assert.ok((await project.cloud()).store.ofType(TYPES.target).length > 0);
    await project.destroy("--parallel", "5");
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});

describe("the local cloud under a YAML program", function () {
  this.timeout(60_000);

  it("takes the program's own resources and functions", async () => {
    const project = await engineProject({
      "Pulumi.yaml": {
        name: "shop",
        runtime: "yaml",
        variables: { caller: { "fn::invoke": { function: "aws:getCallerIdentity" } } },
        resources: {
          ireland: { type: "pulumi:providers:aws", properties: { region: "eu-west-1" } },
          jobs: {
            type: "aws:sqs:Queue",
            properties: { name: "jobs-${caller.accountId}" },
            options: { provider: "${ireland}" },
          },
        },
        outputs: { arn: "${jobs.arn}" },
      },
    });
    await project.succeed("up", "--yes");
    assert.deepEqual(await project.outputs(), { arn: "arn:aws:sqs:eu-west-1:123456789012:queue/jobs-123456789012" });
  });
});
