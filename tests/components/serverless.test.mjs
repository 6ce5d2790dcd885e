import assert from "node:assert/strict";
import fs from "node:fs";
import * as pulumi from "@pulumi/pulumi";
import { unzipSync } from "fflate";
import { describe, it } from "mocha";
import { run } from "../support/cli.mjs";
import { deploy } from "../support/deploy.mjs";
import { folderWith } from "../support/folders.mjs";
import { CODE, SCHEMA, assertProblems, lambdaArn, read } from "../support/trees.mjs";

const filesOf = (text) => ({ "ai.yml": text, "tools.json": SCHEMA });
const readFile = (text, args) => read({ file: "ai.yml", ...args }, filesOf(text));
const deployFile = (text, args, options) => deploy({ file: "ai.yml", ...args }, { files: filesOf(text), ...options });

const ROLE = "arn:aws:iam::123456789012:role/existing";
const IMAGE = "123456789012.dkr.ecr.us-east-1.amazonaws.com/bot:1";

describe("a service's settings", () => {
  it("keeps out of zips the files that it names, though this run reads none of them", async () => {
    const text = `
useDotenv: [settings.txt, config/live.env]
custom:
  unused: \${file(secrets.yml):password}
  staged: \${file(./keys.\${opt:stage, 'dev'}.json)}
  fallback: \${opt:stage, file('config/backup.yml'):stage}
  nested: \${file(vault-\${opt:stage, \${self:provider.stage}}.yml)}
  other: \${file(accounts/\${opt:account}.yml)} \${file(\${self:custom.folder}/\${env:NODE_ENV}.json)}
  broad: \${file(\${sls:stage}.yml)} \${file(\${opt:name})} \${file(package.json):version} \${file(echo.mjs)}
functions: { echo: { handler: echo.handler, package: { patterns: ["config/l*"] } } }
ai: {}`;
    const secrets = [
      "settings.txt config/live.env secrets.yml keys.dev.json keys.prod.json config/backup.yml",
      "vault-prod.yml accounts/main.yml config/production.json prod.yml",
    ].flatMap((line) => line.split(" "));
    const files = Object.fromEntries(
      [...secrets, "data.yml", "lib/data.json", "package.json"].map((name) => [name, "{}"]),
    );
    const stack = await deploy({ file: "ai.yml" }, { files: { ...files, "ai.yml": text } });
    const zipped = Object.keys(unzipSync(fs.readFileSync(stack.one("Function").code.file)));
    assert.deepEqual(zipped.sort(), ["agent.py", "data.yml", "echo.mjs", "lib/data.json", "package.json"]);
  });

  it("gives functions, and no agent, the provider's defaults", async () => {
    const stack = await deployFile(
      `
provider:
  runtime: nodejs20.x
  memorySize: 256
  timeout: 20
  architecture: arm64
  logRetentionInDays: 14
  environment: { AA: shared, BB: shared }
  tags: { team: shared }
  vpc: { subnetIds: [subnet-0123456789abcdef0], securityGroupIds: [sg-0123456789abcdef0] }
functions:
  plain: { handler: echo.handler }
  own:
    handler: echo.handler
    name: \${sls:stage}-own
    timeout: 3
    environment: { BB: own }
    vpc: ~
    reservedConcurrency: 0
    ephemeralStorageSize: 1024
    layers: ["arn:aws:lambda:us-east-1:123456789012:layer:fonts:2"]
ai: { agents: { bot: {} } }`,
      {},
      { stack: "prod" },
    );
    const [plain, own] = ["plain", "own"].map((key) => stack.one("Function", `shop.function.${key}`));
    assert.deepEqual(
      [plain.runtime, plain.memorySize, plain.timeout, plain.architectures, plain.tags, plain.vpcConfig.subnetIds],
      ["nodejs20.x", 256, 20, ["arm64"], { team: "shared" }, ["subnet-0123456789abcdef0"]],
    );
    assert.deepEqual(
      [own.name, own.timeout, own.vpcConfig, own.reservedConcurrentExecutions, own.ephemeralStorage, own.layers.length],
      ["prod-own", 3, undefined, 0, { size: 1024 }, 1],
    );
    assert.deepEqual(own.environment.variables, { AA: "shared", BB: "own" });
    assert.equal(stack.one("LogGroup", "shop.function.own").retentionInDays, 14);
    assert.deepEqual(stack.granted("shop.function.plain", "ec2:CreateNetworkInterface"), ["*"]);
    assert.deepEqual(stack.granted("shop.function.own", "ec2:CreateNetworkInterface"), []);
    assert.equal(stack.one("AgentcoreAgentRuntime").environmentVariables, undefined);
  });

  for (const spelling of ["iamRoleStatements: *shared", "iam: { role: { statements: *shared } }"]) {
    it(`grants the provider's ${spelling.split(":")[0]} as Serverless does`, async () => {
      const stack = await deployFile(`
custom:
  shared: &shared [{ Effect: Allow, Action: s3:GetObject, Resource: !Sub "arn:\${AWS::Partition}:s3:::\${aws:accountId}/\${aws:username}" }]
  own: &own [{ Effect: Allow, Action: s3:GetObject, Resource: "arn:aws:s3:::own" }]
provider: { ${spelling} }
functions:
  plain: { handler: echo.handler }
  own: { handler: echo.handler, iamRoleStatements: *own }
  both: { handler: echo.handler, iam: { inheritStatements: true, role: { statements: *own } } }
  existing: { handler: echo.handler, role: "${ROLE}" }
ai: {}`);
      const granted = (key) => stack.granted(`shop.function.${key}`, "s3:GetObject").sort();
      const [shared, own] = ["arn:aws:s3:::123456789012/${aws:username}", "arn:aws:s3:::own"];
      assert.deepEqual(["plain", "own", "both", "existing"].map(granted), [[shared], [own], [shared, own], []]);
    });
  }

  it("applies custom.agentCore.defaultTags, under a resource's own", async () => {
    const stack = await deployFile(`
custom: { agentCore: { defaultTags: { team: data, tier: default } } }
ai: { gateways: { main: {} }, agents: { bot: { gateway: main, tags: { tier: own } } } }`);
    assert.deepEqual(stack.one("AgentcoreGateway").tags, { team: "data", tier: "default" });
    assert.deepEqual(stack.one("AgentcoreAgentRuntime").tags, { team: "data", tier: "own" });
  });

  it("finds an image under provider.ecr.images, and its Dockerfile from its path", () => {
    const text = `
provider: { ecr: { images: { ready: { uri: "${IMAGE}" }, built: { path: app, file: Dockerfile.bot } } } }
ai: { agents: { a: { artifact: { image: ready } }, b: { artifact: { image: built } } } }`;
    const files = { "app/Dockerfile.bot": "FROM scratch" };
    const [ready, built] = read({ file: "ai.yml" }, { "ai.yml": text, ...files }).tree.agents;
    assert.deepEqual([ready.artifact.uri, built.artifact.kind], [IMAGE, "build"]);
    assertProblems(read({ file: "ai.yml" }, { "ai.yml": text.replace("image: ready", "image: redy"), ...files }), {
      "ai.agents.a.artifact.image": /Did you mean "ready"/,
    });
  });

  it("applies the service's patterns before an entry's own", () => {
    const { tree } = readFile(`
package: { individually: true, exclude: [a], patterns: ["!b"] }
functions: { echo: { handler: echo.handler, package: { patterns: [b] } } }
ai: { agents: { bot: { handler: agent.py } } }`);
    assert.deepEqual(tree.functions[0].code.patterns, ["!a", "!b", "b"]);
    assert.deepEqual(tree.agents[0].artifact.code.patterns, ["!a", "!b"]);
  });

  it("lists once what it does not deploy, and resolves none of it", () => {
    const result = readFile(`
plugins: [serverless-offline]
provider: { name: aws, httpApi: { cors: "\${env:SHOP_UNSET}" } }
functions: { echo: { handler: echo.handler, events: [{ sqs: !GetAtt Queue.Arn }] } }
resources: { Resources: { Queue: !Unknown "\${self:nothing}" } }
ai: {}`);
    assertProblems(result, {});
    assertProblems(
      result,
      { "": /not deployed: plugins, resources, provider.httpApi, functions.echo.events\./ },
      "warning",
    );
  });

  it("refuses typos and what cannot be ignored, and reports a bad default once", () => {
    const text = `
provider: { name: azure, enviroment: {}, timeout: 0 }
functions:
  a: { handler: echo.handler, memorySise: 1 }
  b: { handler: echo.handler, iam: { rol: {} } }
  c: { image: app }
  d: { handler: echo.handler, package: { artifact: d.zip } }
ai: {}`;
    assertProblems(readFile(text), {
      "provider.name": /must be aws/,
      "provider.enviroment": /Did you mean "environment"/,
      "provider.timeout": /1 to 900/,
      "functions.a.memorySise": /Did you mean "memorySize"/,
      "functions.b.iam.rol": /Did you mean "role"/,
      "functions.c.image": /not supported/,
      "functions.d.package.artifact": /not supported/,
    });
    assertProblems(
      readFile("provider: { logRetentionInDays: 2 }\nfunctions: { a: { handler: echo.handler } }\nai: {}"),
      {
        "provider.logRetentionInDays": /periods/,
      },
    );
  });
});

describe("a file's references", () => {
  const linked = (environment, rest = "") => `
functions:
  echo: { handler: echo.handler, environment: { VALUE: ${environment} } }
ai:
  tools: { say: { function: { arn: !GetAtt EchoLambdaFunction.Arn }, toolSchema: tools.json } }
${rest}`;

  it("lets a function know the gateway that calls it", async () => {
    const stack = await deployFile(linked("!GetAtt AgentCoreGateway.GatewayUrl"));
    assert.equal(stack.one("Function").environment.variables.VALUE, stack.one("AgentcoreGateway").gatewayUrl);
  });

  it("names roles, agents, endpoints, targets and memories as Serverless does", async () => {
    const stack = await deployFile(`
functions:
  echo: { handler: echo.handler }
  reader:
    handler: echo.handler
    environment:
      FUNCTION: !Ref EchoLambdaFunction
      ROLE: !GetAtt AgentCoreGatewayMyGwRole.Arn
      TARGET: !GetAtt SayUnderscoreitToolMyGw.TargetId
      AGENT: !GetAtt MyDashbotRuntime.AgentRuntimeArn
      ENDPOINT: !Ref MyDashbotliveEndpoint
      INLINE: !GetAtt MyDashbotDashmemoryMemory.MemoryId
      SHARED: !GetAtt NotesMemory.MemoryArn
ai:
  tools: { say_it: { function: echo, toolSchema: tools.json } }
  gateways: { my-gw: { tools: [say_it] } }
  memory: { notes: {} }
  agents: { my-bot: { gateway: my-gw, memory: {}, endpoints: [{ name: live }] } }`);
    const [inline, shared] = ["my-bot-memory", "notes"].map((key) =>
      stack.one("AgentcoreMemory", `shop.memory.${key}`),
    );
    assert.deepEqual(stack.one("Function", "shop.function.reader").environment.variables, {
      FUNCTION: stack.one("Function", "shop.function.echo").name,
      ROLE: stack.one("AgentcoreGateway").roleArn,
      TARGET: stack.one("AgentcoreGatewayTarget").targetId,
      AGENT: stack.one("AgentcoreAgentRuntime").agentRuntimeArn,
      ENDPOINT: stack.one("AgentcoreAgentRuntimeEndpoint").agentRuntimeEndpointArn,
      INLINE: inline.id,
      SHARED: shared.arn,
    });
  });

  it("refuses a cycle between resources, but not one through a role", async () => {
    const at = { "functions.echo.environment.VALUE.Ref": /cycle \(.*functions\.echo/ };
    assertProblems(readFile(linked("!Ref EchoLambdaFunction")), at);
    const agent = "  agents: { bot: { environment: { FN: !Ref EchoLambdaFunction } } }";
    assert.match(readFile(linked("!Ref BotRuntime", agent)).problems[0].message, /cycle/);
    assert.match(readFile(linked("!GetAtt SayTool.TargetId")).problems[0].message, /cycle/);
    const gateway =
      "  gateways: { a: { tools: say, description: !Ref BotRuntime } }\n  agents: { bot: { gateway: a } }";
    assert.match(readFile(linked("x", gateway)).problems[0].message, /cycle/);
    const stack = await deployFile(linked("!GetAtt BotRuntimeRole.Arn", agent));
    assert.equal(stack.one("Function").environment.variables.VALUE, stack.one("AgentcoreAgentRuntime").roleArn);
  });

  it("refuses an id that two keys share", () => {
    const text = "ai: { gateways: { my-gw: {}, myGw: {}, other: { description: !Ref AgentCoreGatewayMyGw } } }";
    assertProblems(readFile(text), { "ai.gateways.other.description.Ref": /could be gateways.my-gw or gateways.myGw/ });
  });

  it("takes functions of CloudFormation wherever a value may stand", async () => {
    const references = {
      Bucket: pulumi.output("media"),
      "Legacy.Arn": pulumi.output(lambdaArn("legacy")),
      "Shared.Arn": ROLE,
      Host: pulumi.output("mcp.example.com"),
      IsProd: "true",
    };
    const stack = await deployFile(
      `
ai:
  tools:
    legacy: { function: !GetAtt Legacy.Arn, toolSchema: tools.json }
    remote: { mcp: !Sub "https://\${Host}/mcp" }
  browsers:
    web: { recording: { enabled: true, s3Location: { bucket: !Ref Bucket, prefix: web/ } } }
  agents:
    zipped: { handler: agent.py, artifact: { s3: { bucket: !Ref Bucket, key: agent.zip } } }
    byRef: { role: !Ref Shared, artifact: { image: !Sub "\${AWS::AccountId}.dkr.ecr.\${AWS::Region}.\${AWS::URLSuffix}/bot:1" } }
    byId: { role: Shared }
    byIf: { role: !If [IsProd, !GetAtt Shared.Arn, !Ref "AWS::NoValue"] }`,
      { references },
    );
    const agent = (key) => stack.one("AgentcoreAgentRuntime", `shop.agent.${key}`);
    assert.deepEqual(
      ["byRef", "byId", "byIf"].map((key) => agent(key).roleArn),
      [ROLE, ROLE, ROLE],
    );
    assert.equal(agent("byRef").agentRuntimeArtifact.containerConfiguration.containerUri, IMAGE);
    assert.deepEqual(stack.granted("shop.gateway", "lambda:InvokeFunction"), [lambdaArn("legacy")]);
    assert.deepEqual(stack.granted("shop.browser", "s3:PutObject"), ["arn:aws:s3:::media/web/*"]);
    assert.deepEqual(stack.granted("shop.agent.zipped", "s3:GetObject"), ["arn:aws:s3:::media/agent.zip"]);
    assert.match(JSON.stringify(stack.plan), /https:\/\/mcp\.example\.com\/mcp/);
  });

  it("plans offline, with secrets masked and stand-ins named", async () => {
    const text = `
custom: { login: "\${ssm:/login}" }
functions:
  a: { handler: echo.handler, environment: { TOKEN: "Bearer \${env:SHOP_TOKEN}" } }
  b: { handler: echo.handler, environment: { KEY: "\${ssm:/key}", USER: "\${self:custom.login.user}" }, description: !Ref Note }
ai: { gateways: { main: { authorizer: { type: CUSTOM_JWT, jwt: { discoveryUrl: "\${ssm:/issuer}", allowedClients: [web] } } } } }`;
    const folder = folderWith({ ...CODE, "ai.yml": text, ".env": "SHOP_TOKEN=hunter2" });
    const flags = ["--format", "json", "--reference", "Note=a=b", "--reference", "ssm:/key=hunter2"];
    const { status, stdout, stderr } = await run(folder, ["plan", ...flags]);
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stdout + stderr, /hunter2|ssm:\/key/);
    assert.match(stdout, /"description": "a=b"/);
    assert.match(stderr, /ai\.yml:2: custom\.login: SSM is not read here.*--reference "ssm:\/login=VALUE"/);
    assert.equal((await run(folder, ["check", "--reference", "Note"])).status, 2);
  });

  it("keep what comes from the environment secret under any spelling of its key", async () => {
    const text = `
functions: { a: { handler: echo.handler, Environment: { TOKEN: "\${env:SHOP_TOKEN}" } } }
ai:
  Tools: { docs: { Mcp: "https://docs.example.com/\${env:SHOP_TOKEN}" } }
  agents:
    bot: !If [Yes, { Environment: { TOKEN: "\${env:SHOP_TOKEN}" } }, {}]
    helper: { Harness: { model: { name: us.amazon.nova-pro-v1:0 }, mcp_servers: [{ Endpoint: "https://example.com/\${env:SHOP_TOKEN}" }] } }`;
    const folder = folderWith({ ...CODE, "ai.yml": text, ".env": "SHOP_TOKEN=hunter2" });
    const { status, stdout, stderr } = await run(folder, ["plan", "--format", "json", "--reference", "Yes=true"]);
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
    assert.equal(stdout.match(/"TOKEN": "\[secret\]"/g).length, 2);
    assert.match(stdout, /ENDPOINT\w*": "\[secret\]"/);
  });
});
