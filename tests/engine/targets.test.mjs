import assert from "node:assert/strict";
import { before, describe, it } from "mocha";
import { run } from "../support/cli.mjs";
import { engineProject, exampleProject } from "../support/engine.mjs";
import { DISCOVERY_URL, SCHEMA } from "../support/trees.mjs";
import { VAULT, largeSpec, spec } from "../targets/support.mjs";

const SMITHY = `$version: "2"
namespace example.time
use aws.protocols#restJson1

@restJson1
service Clock { version: "1", operations: [GetTime] }

@readonly
@http(method: "GET", uri: "/time")
operation GetTime { output := { time: String } }
`;

const consent = { type: "OAUTH", grantType: "AUTHORIZATION_CODE", defaultReturnUrl: "https://example.com/back" };

const tree = (secret) => ({
  credentials: {
    key: { apiKey: `${secret}-key` },
    client: { clientId: "shop", clientSecret: `${secret}-client`, discoveryUrl: DISCOVERY_URL },
    github: { vendor: "GitHub", clientId: "shop", clientSecret: `${secret}-github` },
  },
  tools: {
    open: { openapi: "./pets.json" },
    large: { openapi: "./large.json", credentials: "key" },
    clock: { smithy: "./clock.smithy" },
    remote: { mcp: "https://mcp.example.com/mcp" },
    machine: { mcp: "https://mcp.example.com/mcp", credentials: "client" },
    code: {
      mcp: "https://code.example.com/mcp",
      mcpToolSchema: SCHEMA,
      credentials: { ...consent, provider: "github" },
    },
    signed: { openapi: "./pets.json", serverUrl: "https://abc.execute-api.us-east-1.amazonaws.com/prod" },
    stage: {
      apiGateway: {
        restApiId: "abc",
        stage: "prod",
        filters: [{ path: "/pets", methods: ["GET"] }],
        overrides: [{ path: "/pets", method: "GET", name: "listPets" }],
      },
    },
    music: {
      openapi: "./pets.json",
      credentials: {
        ...consent,
        provider: `${VAULT}/music`,
        scopes: ["read"],
        customParameters: { access_type: "offline" },
      },
    },
    weather: {
      openapi: "./pets.json",
      credentials: {
        type: "API_KEY",
        provider: `${VAULT}/weather-key`,
        location: "HEADER",
        parameterName: "X-API-Key",
        prefix: "Bearer",
      },
    },
  },
});

const treeFile = (secret) => ({ "ai.yml": { service: "shop", ai: tree(secret) } });

describe("every kind of target and credentials, under the real engine", () => {
  let project;

  before(async () => {
    project = await engineProject({
      ...treeFile("hunter2"),
      "pets.json": spec(),
      "large.json": largeSpec(),
      "clock.smithy": SMITHY,
      "index.js": `
        const { Ai } = require("pulumi-agentcore");
        exports.callbackUrl = new Ai("shop", { file: "ai.yml" }).credentials.github.callbackUrl;`,
    });
  });

  it("knows the providers' ARNs and grants at a first preview, which shows no secret", async () => {
    const preview = await project.preview();
    const inputsOf = (name) => JSON.stringify(preview.steps.find(({ urn }) => urn.includes(name)).newState.inputs);
    assert.match(inputsOf("Target::shop.gateway.default.tool.machine"), /oauth2credentialprovider\/shop-/);
    assert.match(inputsOf("RolePolicy::"), /bedrock-agentcore-identity!default\/apikey\/shop-/);
    assert.doesNotMatch(JSON.stringify(preview), /hunter2/);
  });

  it("deploys, and then changes nothing", async () => {
    await project.up();
    assert.deepEqual(await project.up(), {});
    assert.match((await project.outputs()).callbackUrl, /\/identities\/oauth2\/callback\//);
  });

  it("shows no secret in the state or the plan", async () => {
    assert.doesNotMatch(JSON.stringify(await project.exportState()), /hunter2/);
    const { stdout, stderr } = await run(project.folder, ["plan", "--format", "json"]);
    assert.match(stdout, /AgentcoreApiKeyCredentialProvider/);
    assert.doesNotMatch(stdout + stderr, /hunter2/);
  });

  it("rotates secrets in place", async () => {
    project.write(treeFile("hunter3"));
    assert.deepEqual(await project.up(), { update: 3 });
  });
});

describe("the OpenAPI example", () => {
  it("is stopped at preview by a provider in another account", async () => {
    const credentials = { type: "API_KEY", provider: `${VAULT.replace("123456789012", "210987654321")}/weather` };
    const ai = {
      tools: { weather: { openapi: "weather.yml", credentials } },
      credentials: { weather: { apiKey: "a" } },
    };
    const project = await exampleProject("examples/openapi-tool", { "ai.yml": { ai } });
    const { status, output } = await project.local("preview");
    assert.notEqual(status, 0);
    assert.match(output, /credentials\.provider: must be in the gateway's account and region/);
  });

  it("deploys", async () => {
    const project = await exampleProject("examples/openapi-tool");
    await project.up();
    assert.match((await project.outputs()).providerArn, /apikeycredentialprovider\/weather-/);
  });
});
