import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { DISCOVERY_URL, ECHO, SCHEMA, assertProblems, lambdaArn, read, tool } from "../support/trees.mjs";

const functions = { echo: ECHO };
const withAuthorizer = (authorizer) => read({ gateways: { main: { authorizer } } });

describe("reading a tree", () => {
  it("reports faults of form and of meaning together", () => {
    const result = read({
      functions: { echo: { ...ECHO, timeout: 901 }, lost: { handler: "nowhere.handler" } },
      tools: { a: { ...tool("ecko"), descripton: "x" }, b: { function: "echo" } },
      gateways: { main: { tools: ["a", "c", "b"], exceptionLevel: "DEBUGG" } },
      agents: { bot: { gateway: "mian" } },
    });
    assert.equal(result.tree, undefined);
    assertProblems(result, {
      "functions.echo.timeout": /whole number from 1 to 900/,
      "functions.lost.handler": /no file nowhere\.ts/,
      "tools.a.descripton": /Did you mean "description"/,
      "tools.a.function": /not a key of functions\. Did you mean "echo"/,
      "tools.b": /needs toolSchema/,
      "gateways.main.tools[1]": /not a key of tools/,
      "gateways.main.exceptionLevel": /Did you mean "DEBUG"/,
      "agents.bot.gateway": /Did you mean "main"/,
    });
  });

  it("does not call a reference dangling when the entry that it names is only malformed", () => {
    assertProblems(read({ functions: { echo: {} }, tools: { a: tool() } }), { "functions.echo.handler": /required/ });
  });

  it("refuses misspelt keys of agents and gateways, and tools on an agent", () => {
    assertProblems(
      read({ gateways: { main: { autorizer: "NONE" } }, agents: { bot: { tools: ["a"], gateway: "main" } } }),
      {
        "gateways.main.autorizer": /Did you mean "authorizer"/,
        "agents.bot.tools": /unknown key "tools"/,
      },
    );
  });

  it("takes other letter case, numbers as text, one item for a list, snake_case and an empty agent", () => {
    const { tree, problems } = read({
      functions: { echo: { ...ECHO, memory_size: "256", environment: { snake_case: 7 }, architecture: "ARM64" } },
      tools: { a: tool() },
      gateways: { main: { authorizer: "none", tools: "a", protocol: { searchType: "semantic" } } },
      agents: { bot: null },
    });
    assertProblems({ problems }, {});
    assert.equal(tree.functions[0].memorySize, 256);
    assert.deepEqual(tree.functions[0].environment, { snake_case: "7" });
    assert.equal(tree.functions[0].code.architecture, "arm64");
    assert.equal(tree.gateways[0].authorizer.type, "NONE");
    assert.equal(tree.gateways[0].protocol.searchType, "SEMANTIC");
    assert.deepEqual(
      tree.gateways[0].tools.map(({ key }) => key),
      ["a"],
    );
    assert.equal(tree.agents[0].artifact.code.entry, "agent.py");
  });

  it("refuses tool keys that become one target name, and makes other keys legal", () => {
    assertProblems(read({ functions, tools: { "get-x": tool(), get_x: tool() } }), {
      "tools.get_x": /"get-x", and so does tools\.get-x/,
    });
    assert.equal(read({ functions, tools: { _my__tool: tool() } }).tree.gateways[0].tools[0].name, "my-tool");
  });

  it("refuses keys that hold a dot or that JavaScript would swallow", () => {
    assertProblems(read(JSON.parse('{"agents": {"a.b": {}, "__proto__": {}}, "constructor": 1}')), {
      'agents["a.b"]': /letters, digits/,
      "agents.__proto__": /Rename it/,
      constructor: /unknown key/,
    });
    assertProblems(read({ functions, tools: { a: tool("constructor") } }), { "tools.a.function": /not a key/ });
  });

  it("looks a function up by key or name, and takes an ARN bare or under arn", () => {
    const tools = {
      a: tool("echo"),
      b: tool({ name: "echo" }),
      c: tool(lambdaArn("x")),
      d: tool({ arn: lambdaArn("y") }),
    };
    const links = read({ functions, tools }).tree.gateways[0].tools.map(({ target }) => target.function);
    assert.deepEqual(
      links.map((link) => link.key ?? link.arn),
      ["echo", "echo", lambdaArn("x"), lambdaArn("y")],
    );
    assertProblems(
      read({ functions, tools: { a: tool("arn:aws:lambda:x"), b: tool({ name: "echo", arn: lambdaArn("y") }) } }),
      {
        "tools.a.function": /Lambda function's ARN/,
        "tools.b.function": /either name/,
      },
    );
  });

  it("holds AWS's limits", () => {
    const tools = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`t${index}`, tool()]));
    const tags = (prefix) => Object.fromEntries(Array.from({ length: 30 }, (_, index) => [prefix + index, "v"]));
    assertProblems(read({ functions, tools }), { "gateways.default.tools": /101 tools; AWS takes 100/ });
    assertProblems(read({ tags: tags("a"), gateways: { main: { tags: tags("b") } } }), {
      "gateways.main.tags": /these are 60/,
    });
    assertProblems(
      read({ functions: { echo: { ...ECHO, environment: { BIG: "x".repeat(4100), AWS_REGION: "x" } } } }),
      {
        "functions.echo.environment": /4096/,
        "functions.echo.environment.AWS_REGION": /Lambda sets this/,
      },
    );
  });

  it("refuses an Output where it would decide what is created", () => {
    assertProblems(read({ gateways: { main: { authorizer: pulumi.output("NONE") } }, agents: pulumi.output({}) }), {
      "gateways.main.authorizer": /plain value/,
      agents: /plain value/,
    });
  });

  it("refuses arguments that contain themselves", () => {
    const inputSchema = { type: "array" };
    inputSchema.items = inputSchema;
    assertProblems(read({ tools: { a: { function: "echo", toolSchema: [{ inputSchema }] } } }), {
      "": /contains itself/,
    });
  });

  it("never quotes a value that could be secret", () => {
    const result = read({
      agents: { bot: { environment: { KEY: "hunter2".repeat(400) }, role: "hunter2" } },
      kmsKey: "hunter2",
    });
    assert.equal(result.problems.length, 3);
    assert.doesNotMatch(JSON.stringify(result.problems), /hunter2/);
  });

  describe("warns of", () => {
    it("tools and agents that a first declared gateway leaves out", () => {
      const result = read({
        functions,
        tools: { a: tool(), b: tool() },
        gateways: { main: { tools: ["a"] } },
        agents: { bot: {} },
      });
      assertProblems(result, { "tools.b": /in no gateway/, "agents.bot": /Add gateway: main/ }, "warning");
      assert.ok(result.tree);
    });

    it("a tool name too long for many models", () => {
      const toolSchema = [{ ...SCHEMA[0], name: "n".repeat(61) }];
      assertProblems(
        read({ functions, tools: { a: { function: "echo", toolSchema } } }),
        { "tools.a": /65 characters/ },
        "warning",
      );
    });

    it("Cognito with an audience, and an agent behind a JWT gateway", () => {
      const discoveryUrl = "https://cognito-idp.us-east-1.amazonaws.com/us-east-1_x/.well-known/openid-configuration";
      const result = read({
        gateways: { main: { authorizer: { jwt: { discoveryUrl, allowedAudience: "app" } } } },
        agents: { bot: { gateway: "main" } },
      });
      assertProblems(
        result,
        { "gateways.main.authorizer.jwt.allowedAudience": /Use allowedClients/, "agents.bot.gateway": /get a token/ },
        "warning",
      );
    });
  });

  describe("authorizers", () => {
    const jwt = { discoveryUrl: DISCOVERY_URL, allowedClients: ["app"] };

    it("refuses a type and rules that disagree", () => {
      assertProblems(withAuthorizer({ type: "NONE", jwt }), { "gateways.main.authorizer": /would ignore/ });
      assertProblems(withAuthorizer("CUSTOM_JWT"), { "gateways.main.authorizer": /needs jwt/ });
      const agents = {
        open: { authorizer: "none" },
        bare: { authorizer: "custom_jwt" },
        mixed: { authorizer: { type: "aws_iam", jwt } },
      };
      assertProblems(read({ agents }), {
        "agents.open.authorizer": /no open agents/,
        "agents.bare.authorizer": /needs jwt/,
        "agents.mixed.authorizer": /would ignore/,
      });
    });

    it("never falls back to checking the issuer alone", () => {
      assertProblems(withAuthorizer({ jwt: { discoveryUrl: DISCOVERY_URL, allowedAudiences: ["app"] } }), {
        "gateways.main.authorizer.jwt.allowedAudiences": /Did you mean "allowedAudience"/,
      });
      assertProblems(withAuthorizer({ jwt: { discoveryUrl: DISCOVERY_URL } }), {
        "gateways.main.authorizer.jwt": /every token/,
      });
    });

    it("refuses an operator that does not fit the claim's type", () => {
      const authorizingClaimMatchValue = { claimMatchOperator: "CONTAINS", claimMatchValue: { matchValueString: "a" } };
      const customClaims = [
        { inboundTokenClaimName: "team", inboundTokenClaimValueType: "STRING", authorizingClaimMatchValue },
      ];
      assertProblems(withAuthorizer({ jwt: { ...jwt, customClaims } }), {
        "gateways.main.authorizer.jwt.customClaims[0].authorizingClaimMatchValue.claimMatchOperator": /Use EQUALS/,
      });
    });
  });

  describe("an agent's entry file", () => {
    const entryOf = (files, agent = {}) => read({ agents: { bot: { path: "code", ...agent } } }, files);

    it("follows the start script", () => {
      const { tree } = entryOf({
        "code/package.json": { scripts: { start: "tsx ./src/run.ts" } },
        "code/src/run.ts": "",
        "code/index.js": "",
      });
      assert.equal(tree.agents[0].artifact.code.deployedEntry, "src/run.js");
    });

    it("is never the Pulumi program", () => {
      assertProblems(entryOf({ "code/index.ts": 'import { Ai } from "pulumi-agentcore";' }), {
        "agents.bot": /has no code/,
      });
    });

    it("must be named when two languages have one, unless the runtime decides", () => {
      const files = { "code/agent.py": "", "code/agent.js": "" };
      assertProblems(entryOf(files), { "agents.bot": /agent\.js or agent\.py/ });
      assert.equal(entryOf(files, { runtime: "python3.12" }).tree.agents[0].artifact.code.version, "3.12");
    });

    it("cannot lie outside the packaged folder", () => {
      assertProblems(entryOf({ "code/x": "" }, { handler: "../agent.py" }), { "agents.bot.handler": /outside/ });
    });
  });
});
