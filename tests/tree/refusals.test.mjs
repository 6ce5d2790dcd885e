import assert from "node:assert/strict";
import { serializeProperties } from "@pulumi/pulumi/runtime/rpc.js";
import { describe, it } from "mocha";
import { InvalidTreeError } from "../../dist/components/errors.js";
import { deploy } from "../support/deploy.mjs";
import { ECHO, assertProblems, read } from "../support/trees.mjs";
import { spec } from "../targets/support.mjs";

const STATEMENT = { Effect: "Allow", Action: "s3:GetObject", Resource: "*" };
const granting = (...changes) => ({ role: { statements: changes.map((change) => ({ ...STATEMENT, ...change })) } });

describe("what IAM, Lambda or Pulumi would refuse", () => {
  const CASES = {
    "an action without its service": [granting({ Action: "GetObject" }), "role.statements[0].Action[0]", /s3:Get/],
    "a name for an ARN": [granting({ Resource: "menus/*" }), "role.statements[0].Resource[0]", /an ARN/],
    "one Sid twice": [granting({ Sid: "A" }, { Sid: "A" }), "role.statements[1].Sid", /earlier statement/],
    "a condition without an operator": [
      granting({ Condition: { a: "b" } }),
      "role.statements[0].Condition",
      /operators/,
    ],
    "a comma in a tag": [{ tags: { team: "a, b" } }, "tags.team", /letters, digits/],
    "a tag of AWS's own": [{ tags: { "aws:team": "a" } }, 'tags["aws:team"]', /not starting with aws:/],
    "a key's id that is cut short": [
      { kmsKeyArn: "arn:aws:kms:us-east-1:123456789012:key/1234abcd" },
      "kmsKeyArn",
      /KMS/,
    ],
    "variables that are too large as JSON": [
      { environment: { QUOTES: '"'.repeat(2100) } },
      "environment",
      /4213 bytes/,
    ],
    "the key toString": [{ environment: { toString: "a" } }, "environment.toString", /JavaScript reserves/],
  };
  for (const [name, [settings, path, message]] of Object.entries(CASES)) {
    it(`is refused first: ${name}`, () => {
      assertProblems(read({ functions: { echo: { ...ECHO, ...settings } } }), { [`functions.echo.${path}`]: message });
    });
  }

  it("is refused once it is known: an Output of a whole list", () => {
    const { tree } = read({ functions: { echo: { ...ECHO, ...granting({ Resource: Promise.resolve() }) } } });
    assert.throws(() => tree.functions[0].role.statements[0].Resource[0].settle([["*"]]), /Output of a list/);
  });

  it("is refused first: a memory's model that no policy could name", () => {
    const configuration = { semanticOverride: { extraction: { appendToPrompt: "Be brief.", modelId: "arn:nova" } } };
    assertProblems(read({ memory: { notes: { strategies: [{ customMemoryStrategy: { configuration } }] } } }), {
      "memory.notes.strategies[0].customMemoryStrategy.configuration.semanticOverride.extraction.modelId": /Bedrock/,
    });
  });

  it("does not include a function's tags in other alphabets", () => {
    assertProblems(read({ functions: { echo: { ...ECHO, tags: { équipe: "咖啡 1" } } } }), {});
  });
});

describe("an MCP version that AWS is not known to serve", () => {
  it("is refused if it is old, and gets a warning if it is new", () => {
    const result = read({ gateways: { main: { protocol: { supportedVersions: ["2024-11-05", "2099-01-01"] } } } });
    assertProblems(result, { "gateways.main.protocol.supportedVersions[0]": /Use one of: 2025-03-26/ });
    assertProblems(result, { "gateways.main.protocol.supportedVersions[1]": /is newer/ }, "warning");
  });
});

describe("an error in a tree", () => {
  it("keeps its message while Pulumi serialises the Output that it came from", async () => {
    const error = new InvalidTreeError([{ path: "tags.a", message: "must be text." }]);
    const { message } = error;
    const failing = {
      get policy() {
        throw error;
      },
    };
    await assert.rejects(serializeProperties("a", failing), { message });
  });
});

describe("a tree's file", () => {
  it("is offered only the keys that it may have", () => {
    const result = read({ file: "ai.yml" }, { "ai.yml": "ai: { whatever: 1 }" });
    assertProblems(result, { "ai.whatever": /Use one of: credentials, tools, / });
  });

  it("keeps URLs from the environment secret", async () => {
    const tools = {
      remote: { mcp: "https://mcp.example.com/${env:SHOP_URL_KEY}/mcp" },
      api: { openapi: spec(), serverUrl: "https://api.example.com/${env:SHOP_URL_KEY}" },
    };
    const files = { "ai.yml": { ai: { tools } }, ".env": "SHOP_URL_KEY=hunter2" };
    const deployment = await deploy({ file: "ai.yml" }, { files });
    assert.doesNotMatch(JSON.stringify(deployment.plan), /hunter2/);
    for (const target of deployment.all("AgentcoreGatewayTarget")) assert.match(JSON.stringify(target), /hunter2/);
  });

  it("may call an entry environment, and still take its handler from there", () => {
    const content = { functions: { environment: { handler: "${env:SHOP_HANDLER}" } }, ai: {} };
    assertProblems(read({ file: "ai.yml" }, { "ai.yml": content, ".env": "SHOP_HANDLER=echo.handler" }), {});
  });
});
