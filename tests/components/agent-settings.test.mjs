import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import dockerignore from "@balena/dockerignore";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { Agent } from "pulumi-agentcore";
import { isAllowed } from "../../dist/local/iam/index.js";
import { deploy } from "../support/deploy.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { zipOf } from "../support/served-stack.mjs";
import { CODE, assertProblems, read } from "../support/trees.mjs";

const runtimeOf = (stack) => stack.one("AgentcoreAgentRuntime");
const may = (stack, ...request) => isAllowed(stack.store, runtimeOf(stack).roleArn, ...request);
const readBot = (bot, files) => read({ agents: { bot } }, files);

function sentToDocker(stack, folder, names) {
  const rules = fs.readFileSync(path.join(folder, `${stack.one("Image").dockerfile.location}.dockerignore`), "utf8");
  return dockerignore({ ignorecase: false }).add(rules).filter(names);
}

describe("an agent's settings", () => {
  it("sends them, with AWS's defaults spelled out", async () => {
    const bot = { protocol: "mcp", lifecycle: { maxLifetime: 600 }, endpoints: [{}, { name: "my-app", version: 1 }] };
    const stack = await deploy({ agents: { bot } });
    assert.deepEqual(runtimeOf(stack).protocolConfiguration, { serverProtocol: "MCP" });
    assert.deepEqual(runtimeOf(stack).lifecycleConfigurations, [{ idleRuntimeSessionTimeout: 600, maxLifetime: 600 }]);
    assert.deepEqual(
      stack
        .all("AgentcoreAgentRuntimeEndpoint")
        .map(({ name }) => name)
        .sort(),
      ["default", "my_app"],
    );
  });

  it("refuses what AWS would", () => {
    const bot = {
      network: { mode: "VPC", subnets: ["subnet-0123456789abcdef0"] },
      lifecycle: { idleRuntimeSessionTimeout: 900, maxLifetime: 600 },
      requestHeaders: { allowlist: ["X-Amz-Date", "X-Amzn-Bedrock-AgentCore-Runtime-Custom-User"] },
      endpoints: [{}, {}],
      logs: { retentionInDays: 2 },
    };
    assertProblems(readBot(bot), {
      "agents.bot.network": /both subnets and securityGroups/,
      "agents.bot.lifecycle": /longer than maxLifetime/,
      "agents.bot.requestHeaders.allowlist[0]": /reserved/,
      "agents.bot.endpoints[1]": /as an earlier one/,
      "agents.bot.logs.retentionInDays": /1, 3, 5/,
    });
  });

  it("counts the variables that are added for it", () => {
    const large = { A: "x".repeat(1999), B: "x".repeat(1999) };
    const many = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`V${index}`, "1"]));
    for (const environment of [large, many]) {
      assertProblems(readBot({ environment }), {});
      assertProblems(readBot({ environment, memory: {} }), { "agents.bot.environment": /AWS takes/ });
    }
  });

  it("may call only the models that it lists", async () => {
    const stack = await deploy({ agents: { bot: { models: ["us.amazon.nova-pro-v1:0"] } } });
    const mayInvoke = (arn, context) => may(stack, "bedrock:InvokeModel", `arn:aws:bedrock:${arn}`, context);
    const profile = "us-east-1:123456789012:inference-profile/us.amazon.nova-pro-v1:0";
    const throughProfile = { "bedrock:InferenceProfileArn": `arn:aws:bedrock:${profile}` };
    assert.ok(mayInvoke(profile));
    assert.ok(mayInvoke("us-west-2::foundation-model/amazon.nova-pro-v1:0", throughProfile));
    assert.ok(!mayInvoke("eu-west-1::foundation-model/amazon.nova-pro-v1:0"));
    assert.ok(!mayInvoke("us-east-1::foundation-model/amazon.nova-lite-v1:0", throughProfile));
  });

  it("may read and call a prompt router that it lists", async () => {
    const router = "arn:aws:bedrock:us-east-1:123456789012:default-prompt-router/amazon.nova:1";
    const stack = await deploy({ agents: { bot: { models: [router] } } });
    for (const action of ["GetPromptRouter", "InvokeModel"]) assert.ok(may(stack, `bedrock:${action}`, router), action);
  });

  it("has AWS's browser by default, a custom one by name, and none if false", async () => {
    const own = "arn:aws:bedrock-agentcore:us-east-1:aws:browser/aws.browser.v1";
    for (const [browser, expected] of [
      [undefined, [true, false]],
      ["web", [false, true]],
      [false, [false, false]],
    ]) {
      const stack = await deploy({ browsers: { web: {} }, agents: { bot: { browser } } });
      const { browserArn, browserId } = stack.one("AgentcoreBrowser");
      assert.deepEqual(
        [own, browserArn].map((arn) => may(stack, "bedrock-agentcore:StartBrowserSession", arn)),
        expected,
      );
      assert.equal(
        runtimeOf(stack).environmentVariables?.BEDROCK_AGENTCORE_BROWSER_ID,
        browser ? browserId : undefined,
      );
    }
  });

  it("takes Outputs for buckets, and inline parts when it stands alone", async () => {
    const bucket = pulumi.output("shop-data");
    const stack = await deploy(
      () =>
        new Agent("bot", {
          handler: "main.py",
          artifact: { s3: { bucket, key: "bot.zip", versionId: "7" } },
          browser: { recording: { enabled: true, s3Location: { bucket, prefix: "web/" } } },
          codeInterpreter: {},
          memory: {},
        }),
    );
    assert.deepEqual(stack.granted("bot", "s3:GetObject"), ["arn:aws:s3:::shop-data/bot.zip"]);
    assert.deepEqual(stack.granted("bot", "s3:PutObject"), ["arn:aws:s3:::shop-data/web/*"]);
    const { codeInterpreterArn, networkConfiguration } = stack.one("AgentcoreCodeInterpreter");
    assert.equal(networkConfiguration.networkMode, "SANDBOX");
    assert.ok(may(stack, "bedrock-agentcore:InvokeCodeInterpreter", codeInterpreterArn));
    assert.equal(runtimeOf(stack).environmentVariables.BEDROCK_AGENTCORE_MEMORY_ID, stack.one("AgentcoreMemory").id);
  });

  it("sets the retention of each endpoint's logs, whether or not AWS has made the group", async () => {
    const stack = await deploy({ agents: { bot: { logs: { retentionInDays: 14 }, endpoints: [{ name: "live" }] } } });
    const prefix = `/aws/bedrock-agentcore/runtimes/${runtimeOf(stack).agentRuntimeId}`;
    const groups = { [`${prefix}-DEFAULT`]: "for ever" };
    const sdk = await import("@aws-sdk/client-cloudwatch-logs");
    class CloudWatchLogsClient {
      async send({ input: { logGroupName: name, retentionInDays: days } }) {
        if (!days && name in groups) throw Object.assign(new Error(), { name: "ResourceAlreadyExistsException" });
        assert.ok(!days || name in groups);
        groups[name] = days;
      }
    }
    const exports = {};
    const code = fs.readFileSync(path.join(repository, "dist/components/agent/set-retention.js"), "utf8");
    vm.runInNewContext(code, { exports, require: () => ({ ...sdk, CloudWatchLogsClient }) });
    await exports.handler(JSON.parse(stack.one("Invocation").input));
    assert.deepEqual(groups, { [`${prefix}-DEFAULT`]: 14, [`${prefix}-live`]: 14 });
  });
});

describe("an agent's artifact", () => {
  it("is built from the Dockerfile that it names, without secrets, and with the user's files untouched", async () => {
    const files = { Dockerfile: "FROM one", "bot.Dockerfile": "FROM two", ".dockerignore": "docs\n!.env" };
    const folder = folderWith(files);
    const image = { file: "bot.Dockerfile", repository: "Team", buildArgs: { A: 1 }, buildOptions: ["--target run"] };
    const stack = await deploy({ agents: { bot: { artifact: { image } } } }, { folder });
    const text = (name) => fs.readFileSync(path.join(folder, name), "utf8");
    for (const [name, content] of Object.entries(files)) assert.equal(text(name), content);
    const { dockerfile, context, platforms, digest, target, buildArgs } = stack.one("Image");
    assert.deepEqual([context.location, platforms, target, buildArgs], [".", ["linux/arm64"], "run", { A: "1" }]);
    assert.equal(text(dockerfile.location), "FROM two");
    assert.deepEqual(sentToDocker(stack, folder, [".env", "docs/a.md", "app.py"]), ["app.py"]);
    const { repositoryUrl, name } = stack.one("Repository");
    assert.match(name, /^team\/test-dev-/);
    assert.equal(
      runtimeOf(stack).agentRuntimeArtifact.containerConfiguration.containerUri,
      `${repositoryUrl}@${digest}`,
    );
  });

  for (const [ignored, more] of [
    ["", []],
    ["*\n!src\n!*.yml", []],
    ["!.npmrc\r\n! ./keys.prod.yml\r\n!src/*.env\r\n!.env\r\n", [".npmrc", "src/app.env", "keys.prod.yml"]],
    ["!**/.npmrc\nsrc/.npmrc", [".npmrc"]],
  ]) {
    it(`is built without private files that the ignore file ${JSON.stringify(ignored)} does not name`, async () => {
      const tree = `
useDotenv: [src/settings.txt]
custom:
  staged: \${file(keys.\${sls:stage}.yml)}
  odd: \${file(!clés [1].yml)}
  linked: \${file(link.yml)}
ai: { tools: { api: { function: echo, toolSchema: schema.yml } }, agents: { bot: } }
functions: { echo: { handler: echo.handler } }`;
      const wanted = ["src/app.py", "schema.yml"];
      const secrets = [".env", ".npmrc", "prod.env", "src/.npmrc", "src/app.env", "src/.venv/x", "src/settings.txt"];
      secrets.push("keys.dev.yml", "keys.prod.yml", "!clés [1].yml", "src/real.yml", "ai.yml");
      const folder = folderWith({
        ...Object.fromEntries([...wanted, ...secrets].map((name) => [name, "{}"])),
        ...CODE,
        "ai.yml": tree,
        "schema.yml": "[{ name: echo, description: Echoes, inputSchema: { type: object } }]",
        Dockerfile: "FROM scratch",
        ".dockerignore": ignored,
      });
      fs.symlinkSync("src/real.yml", path.join(folder, "link.yml"));
      const stack = await deploy({ file: "ai.yml" }, { folder });
      assert.deepEqual(sentToDocker(stack, folder, [...wanted, ...secrets]), [...wanted, ...more]);
    });
  }

  it("is an image if there is a Dockerfile and no handler, and otherwise a zip", () => {
    const kindOf = (bot, files) => readBot(bot, files).tree.agents[0].artifact.kind;
    const docker = { Dockerfile: "FROM scratch" };
    assert.equal(kindOf(null, docker), "build");
    assert.equal(kindOf({ artifact: { image: { buildArgs: { A: "1" } } } }, docker), "build");
    assert.equal(kindOf({ handler: "agent.py" }, docker), "source");
    assert.equal(kindOf({ artifact: { image: { path: ".", builder: "heroku/builder:24" } } }), "source");
    assertProblems(readBot({ artifact: { image: { file: "Dockerfil" } } }, docker), {
      "agents.bot.artifact.image.file": /no file Dockerfil/,
    });
  });

  it("may be a ready zip that holds the handler", async () => {
    const artifact = zipOf({ "main.js": "" }).file;
    const stack = await deploy({ agents: { bot: { handler: "main.js", package: { artifact } } } });
    assert.deepEqual(fs.readFileSync(stack.one("BucketObjectv2").source.file), fs.readFileSync(artifact));
    assert.equal(runtimeOf(stack).agentRuntimeArtifact.codeConfiguration.runtime, "NODE_22");
    assertProblems(readBot({ handler: "app.js", package: { artifact } }), {
      "agents.bot.package.artifact": /not hold app\.js/,
    });
    assertProblems(readBot({ handler: "app.js", package: { artifact: "agent.py" } }), {
      "agents.bot.package.artifact": /as a zip/,
    });
  });
});
