import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { findingsIn, withPack } from "../policy/engine.mjs";
import { allow, arn, providerArn } from "../policy/resources.mjs";
import { engineProject } from "../support/engine.mjs";
import { repository } from "../support/folders.mjs";
import { CODE, SCHEMA, lambdaArn, tool } from "../support/trees.mjs";

const manual = fs.readFileSync(path.join(repository, "docs/policy.md"), "utf8");
const [, MANUAL_CONFIG] = /```json\n(.*?)```/s.exec(manual);

/** The mandatory findings of a first preview, with the config that the manual shows. */
async function refusalsOf(tree) {
  const project = await engineProject({
    ...CODE,
    "index.js": `new (require("pulumi-agentcore").Ai)("shop", ${JSON.stringify(tree)});`,
    "config.json": MANUAL_CONFIG,
  });
  const result = await project.local("preview", ...withPack("config.json"));
  assert.equal(result.status, 1, result.output);
  assert.match(result.output, /❌ agentcore@/);
  assert.doesNotMatch(result.output, /hunter2/);
  const refusals = findingsIn(result).filter(({ level, undecided }) => level === "mandatory" || undecided);
  return refusals.map(({ rule, resource, undecided }) => `${rule} ${resource}${undecided ? " undecided" : ""}`).sort();
}

const credentials = { key: { apiKey: "hunter2" } };
const crm = { mcp: "https://mcp.example.com/mcp", credentials: "key" };

describe("the policy pack on the components, in a first preview", () => {
  it("fails for a key behind a listed open gateway, and for none of the components' own grants", async () => {
    const studio = { builtin: "image_generate", secrets: { MODEL_IMAGE_API_KEY: "hunter2" } };
    const gateways = { public: { authorizer: "NONE", tools: ["crm"] }, staff: { tools: ["crm", "studio"] } };
    const agents = { clerk: { gateway: "staff", memory: {}, browser: {}, codeInterpreter: {} } };
    const kmsKey = arn("kms", "key/1234abcd-12ab-34cd-56ef-1234567890ab");
    assert.deepEqual(await refusalsOf({ credentials, tools: { crm, studio }, gateways, agents, kmsKey }), [
      "no-credentials-behind-open-gateway shop.gateway.public.tool.crm",
    ]);
  });

  it("finds no secret in the environment of a harness that has a key", async () => {
    const model = { provider: "openai", name: "small", apiKey: "hunter2", apiBase: "https://api.example.com/v1" };
    const tree = { agents: { bot: { harness: { model }, environment: { DB_PASSWORD: "a" } } } };
    const project = await engineProject({
      "index.js": `new (require("pulumi-agentcore").Ai)("shop", ${JSON.stringify(tree)});`,
    });
    const { output } = await project.local("preview", ...withPack());
    assert.deepEqual(output.match(/(?<=has a variable named )"\w+"/g), ['"DB_PASSWORD"']);
  });

  it("reports the other faults that a tree can hold", async () => {
    const jwt = { discoveryUrl: "http://login.example.net/.well-known/openid-configuration", allowedClients: ["web"] };
    const oauth = { type: "OAUTH", provider: providerArn("oauth2"), scopes: ["*"] };
    const consent = {
      ...oauth,
      scopes: [],
      grantType: "AUTHORIZATION_CODE",
      defaultReturnUrl: "http://app.example.com",
    };
    const paths = { "/orders": { get: { operationId: "list", responses: { 200: { description: "The orders." } } } } };
    const openapi = { openapi: "3.0.3", info: { title: "Orders", version: "1" }, paths };
    const tree = {
      credentials,
      tools: {
        echo: tool(lambdaArn("echo")),
        mine: { ...crm, mcpToolSchema: SCHEMA, credentials: consent },
        plain: { openapi, serverUrl: "http://api.example.com", credentials: "key" },
        wide: { mcp: "https://mcp.example.net/mcp", credentials: oauth },
      },
      gateways: {
        open: { authorizer: "NONE", tools: ["echo"] },
        users: { authorizer: { jwt }, exceptionLevel: "DEBUG", tools: ["mine", "plain", "wide"] },
      },
      agents: { clerk: { role: { statements: [allow(["secretsmanager:GetSecretValue"], ["*"])] } } },
    };
    assert.deepEqual(await refusalsOf(tree), [
      "credentialed-endpoint-https shop.gateway.users.tool.plain",
      "endpoint-host-allowed shop.gateway.users.tool.wide",
      "gateway-authorizer-required shop.gateway.open",
      "gateway-no-debug-exceptions shop.gateway.users",
      "jwt-discovery-https shop.gateway.users",
      "jwt-issuer-allowed shop.gateway.users",
      "oauth-no-wildcard-scopes shop.gateway.users.tool.wide",
      "oauth-return-url-https shop.gateway.users.tool.mine",
      "role-no-wildcards shop.agent.clerk.grants",
    ]);
  });
});
