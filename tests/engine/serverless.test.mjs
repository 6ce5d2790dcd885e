import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { engineProject, exampleProject } from "../support/engine.mjs";
import { CODE } from "../support/trees.mjs";

const program = (more = "", before = "") => ({
  "Pulumi.yaml": { name: "moved", main: "stack.cjs", runtime: { name: "nodejs", options: { typescript: false } } },
  "stack.cjs": `const { Ai } = require("pulumi-agentcore");
    ${before}
    new Ai("ai", { file: "serverless.yml", ${more} });`,
});

/** Deploys a fixture, checks that a second run changes nothing, and gives the states of a class of resources. */
async function deployTwice(name, files) {
  const project = await exampleProject(`tests/fixtures/serverless/${name}`, files);
  await project.up();
  assert.deepEqual(await project.up(), {});
  const { store } = await project.cloud();
  return (className) => store.all().flatMap(({ type, state }) => (type.endsWith(`:${className}`) ? state : []));
}

describe("a serverless.yml, under the real engine", () => {
  it("deploys functions, the default gateway and a zipped agent with its memory", async () => {
    const all = await deployTwice("library", program());
    const runtimes = all("Function").map(({ runtime }) => runtime);
    assert.deepEqual(runtimes.sort(), ["nodejs20.x", "nodejs24.x", "python3.13"]);
    const [agent] = all("AgentcoreAgentRuntime");
    assert.equal(agent.description, "Librarian of library at local");
    assert.deepEqual(agent.environmentVariables, {
      BEDROCK_AGENTCORE_GATEWAY_URL: all("AgentcoreGateway")[0].gatewayUrl,
      BEDROCK_AGENTCORE_MEMORY_ID: all("AgentcoreMemory")[0].id,
    });
  });

  it("ties an agent to a browser, an interpreter and a bucket of the program", async () => {
    const bucket = `const { Bucket } = require("@pulumi/aws/s3/bucket");
      const bucket = new Bucket("recordings", { bucket: "scout-recordings-local" });`;
    const all = await deployTwice("scout", program(`references: { "RecordingsBucket.Arn": bucket.arn }`, bucket));
    const [[browser], [interpreter]] = [all("AgentcoreBrowser"), all("AgentcoreCodeInterpreter")];
    assert.deepEqual(all("AgentcoreAgentRuntime")[0].environmentVariables, {
      BROWSER_ID: browser.browserId,
      INTERPRETER_ID: interpreter.codeInterpreterId,
    });
    const granted = all("RolePolicy").flatMap(({ policy }) =>
      JSON.parse(policy).Statement.flatMap((it) => it.Resource),
    );
    for (const arn of [browser.browserArn, interpreter.codeInterpreterArn, "arn:aws:s3:::scout-recordings-local/*"]) {
      assert.ok(granted.includes(arn), arn);
    }
  });

  it("deploys two gateways, and an image for each Dockerfile", async () => {
    const all = await deployTwice("kiosk", program());
    const authorizers = all("AgentcoreGateway").map(({ authorizerType }) => authorizerType);
    assert.deepEqual(authorizers.sort(), ["AWS_IAM", "NONE"]);
    const images = all("AgentcoreAgentRuntime").map(
      (it) => it.agentRuntimeArtifact.containerConfiguration.containerUri,
    );
    assert.equal(new Set(images).size, 2);
  });

  it("keeps SSM and environment values out of the state and the output", async () => {
    const parameter = `const { Parameter } = require("@pulumi/aws/ssm/parameter");
      const value = require("@pulumi/pulumi").secret(process.env.STORED);
      new Parameter("token", { name: "/token", type: "SecureString", value });`;
    const file = (environment) => ({
      "serverless.yml": `functions: { echo: { handler: echo.handler, environment: { ${environment} } } }\nai: {}`,
    });
    const options = { env: { STORED: "stored-hunter2", EXPORTED: "exported-hunter2" } };
    const project = await engineProject({ ...CODE, ...program("", parameter), ...file("") });
    await project.up(options);
    project.write(file('AA: "${ssm:/token}", BB: "${env:EXPORTED}", CC: "${ssm:/absent, \'none\'}"'));
    const { output } = await project.succeed("up", "--yes", "--diff", options);
    assert.doesNotMatch(output + JSON.stringify(await project.exportState()), /hunter2/);
    const [{ state }] = (await project.cloud()).store.ofType("aws:lambda/function:Function");
    assert.deepEqual(state.environment.variables, { AA: "stored-hunter2", BB: "exported-hunter2", CC: "none" });
  });

  it("creates nothing in another region than the file's", async () => {
    const text =
      "provider: { region: eu-west-1 }\nfunctions: { echo: { handler: echo.handler } }\nai: { agents: { bot: {} } }";
    const project = await engineProject({ ...CODE, ...program(), "serverless.yml": text });
    const { status, output } = await project.local("up", "--yes", "--skip-preview");
    assert.notEqual(status, 0);
    assert.match(output, /serverless\.yml:1: provider\.region: is eu-west-1, but the stack deploys to us-east-1/);
    assert.doesNotMatch(output, /^\s+at /m);
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});
