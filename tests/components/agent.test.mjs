import assert from "node:assert/strict";
import fs from "node:fs";
import { unzipSync } from "fflate";
import { describe, it } from "mocha";
import { deploy } from "../support/deploy.mjs";
import { ECHO, assertProblems, read, tool } from "../support/trees.mjs";

const VPC = { subnets: ["subnet-0123456789abcdef0"], securityGroups: ["sg-0123456789abcdef0"] };

describe("agents and functions", () => {
  it("zips source without secrets, virtualenvs or the files that describe the stack", async () => {
    const files = {
      ".env": "KEY=1",
      ".venv/pyvenv.cfg": "",
      ".venv/lib/x.py": "",
      "Pulumi.dev.yaml": "",
      "tools.json": tool().toolSchema,
      "prompt.txt": "",
    };
    const stack = await deploy(
      { functions: { echo: ECHO }, tools: { a: { function: "echo", toolSchema: "tools.json" } }, agents: { bot: {} } },
      { files },
    );
    const { source, bucket, key } = stack.one("BucketObjectv2");
    assert.deepEqual(Object.keys(unzipSync(fs.readFileSync(source.file))).sort(), [
      "agent.py",
      "echo.mjs",
      "prompt.txt",
    ]);
    assert.deepEqual(stack.one("AgentcoreAgentRuntime").agentRuntimeArtifact.codeConfiguration, {
      code: { s3: { bucket, prefix: key } },
      entryPoints: ["agent.py"],
      runtime: "PYTHON_3_13",
    });
  });

  it("lets an agent pull its image from that repository alone", async () => {
    const image = "210987654321.dkr.ecr.eu-west-1.amazonaws.com/team/bot:1";
    const stack = await deploy({ agents: { bot: { artifact: { image } } } });
    assert.equal(stack.one("AgentcoreAgentRuntime").agentRuntimeArtifact.containerConfiguration.containerUri, image);
    assert.deepEqual(stack.granted("shop.agent.bot", "ecr:BatchGetImage"), [
      "arn:aws:ecr:eu-west-1:210987654321:repository/team/bot",
    ]);
  });

  it("grants * only where IAM has no resource type, and logs only of its own", async () => {
    const stack = await deploy({ functions: { echo: ECHO }, tools: { a: tool() }, agents: { bot: {} } });
    const statements = stack.all("RolePolicy").flatMap(({ policy }) => JSON.parse(policy).Statement);
    const unscoped = statements.filter(({ Resource }) => Resource.includes("*")).flatMap(({ Action }) => Action);
    assert.deepEqual(
      unscoped.filter((action) => !/^xray:|:PutMetricData$|:(ListBrowserSessions|ConnectBrowser\w+)$/.test(action)),
      [],
    );
    assert.ok(
      stack
        .granted("shop.agent.bot", "logs:PutLogEvents")
        .every((arn) => arn.includes(stack.one("AgentcoreAgentRuntime").agentRuntimeName)),
    );
    assert.deepEqual(stack.granted("shop.function.echo", "logs:PutLogEvents"), [
      `arn:aws:logs:us-east-1:123456789012:log-group:${stack.one("LogGroup", "shop.function.echo").name}:*`,
    ]);
  });

  it("never makes an agent with subnets public", async () => {
    const stack = await deploy({ agents: { bot: { network: VPC } } });
    assert.deepEqual(stack.one("AgentcoreAgentRuntime").networkConfiguration, {
      networkMode: "VPC",
      networkModeConfig: VPC,
    });
    assertProblems(read({ agents: { bot: { network: { ...VPC, mode: "PUBLIC" } } } }), {
      "agents.bot.network": /would ignore/,
    });
  });

  it("gives a function its settings and Serverless's defaults", async () => {
    const stack = await deploy({ functions: { echo: { ...ECHO, timeout: 30, environment: { MODE: "a" } } } });
    const { runtime, timeout, memorySize, architectures, environment } = stack.one("Function");
    assert.deepEqual(
      { runtime, timeout, memorySize, architectures, environment },
      {
        runtime: "nodejs22.x",
        timeout: 30,
        memorySize: 1024,
        architectures: ["x86_64"],
        environment: { variables: { MODE: "a" } },
      },
    );
  });
});
