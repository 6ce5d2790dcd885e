import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { Gateway } from "pulumi-agentcore";
import { deploy, valueOf } from "../support/deploy.mjs";
import { DISCOVERY_URL, SCHEMA, assertProblems, lambdaArn, read, tool } from "../support/trees.mjs";
import { VAULT, spec } from "./support.mjs";

const mcp = "https://mcp.example.com/mcp";
const credentials = {
  key: { apiKey: "hunter2-key\n" },
  client: { clientId: "shop", clientSecret: "hunter2-client", discoveryUrl: DISCOVERY_URL },
};
const apiGateway = { restApiId: "abc123", stage: "prod", filters: [{ path: "/pets/*", methods: ["get"] }] };
const consent = { provider: "client", grantType: "authorization_code", defaultReturnUrl: "https://example.com/back" };
const ROLE = "shop.gateway.default";
const OWN = "us-east-1:123456789012";

async function deployTool(api) {
  const stack = await deploy({ credentials, tools: { api } });
  return { stack, sent: stack.one("AgentcoreGatewayTarget").credentialProviderConfiguration };
}

describe("a tool's default credentials", () => {
  const runtime = `arn:aws:bedrock-agentcore:${OWN}:runtime/clerk-0123456789`;
  const hosted = [
    [
      "https://abc.execute-api.eu-west-1.amazonaws.com/prod/mcp",
      "execute-api",
      "eu-west-1",
      "execute-api:Invoke",
      "arn:aws:execute-api:eu-west-1:123456789012:abc/prod/*",
    ],
    [
      `https://bedrock-agentcore.us-east-1.amazonaws.com/runtimes/${runtime}/invocations`,
      "bedrock-agentcore",
      "us-east-1",
      "bedrock-agentcore:InvokeAgentRuntime",
      runtime,
    ],
    [
      "https://g-1.gateway.bedrock-agentcore.us-east-1.amazonaws.com/mcp",
      "bedrock-agentcore",
      "us-east-1",
      "bedrock-agentcore:InvokeGateway",
      `arn:aws:bedrock-agentcore:${OWN}:gateway/g-1`,
    ],
  ];
  for (const [form, given] of Object.entries({ text: (url) => url, "an Output": pulumi.output })) {
    for (const [url, service, region, action, resource] of hosted) {
      it(`sign and grant ${action} for a URL given as ${form}`, async () => {
        const { stack, sent } = await deployTool({ mcp: given(url) });
        assert.deepEqual(sent, { gatewayIamRole: { service, region } });
        assert.equal(stack.granted(ROLE, action)[0], resource);
      });
    }

    it(`are none for a look-alike host given as ${form}`, async () => {
      const url = "https://abc.execute-api.us-east-1.amazonaws.com.example.com";
      const { stack, sent } = await deployTool({ openapi: spec(), serverUrl: given(url) });
      assert.equal(sent, undefined);
      const statements = stack.all("RolePolicy", ROLE).flatMap(({ policy }) => JSON.parse(policy).Statement);
      assert.deepEqual(
        statements.filter(({ Effect }) => Effect === "Allow"),
        [],
      );
      const { payload } = stack.one("AgentcoreGatewayTarget").targetConfiguration.mcp.openApiSchema.inlinePayload;
      assert.deepEqual(JSON.parse(payload).servers, [{ url }]);
    });
  }

  it("say what a function URL still needs", () => {
    const result = read({ tools: { api: { mcp: "https://abc.lambda-url.us-east-1.on.aws/" } } });
    assertProblems(result, { "tools.api.credentials": /lambda:InvokeFunctionUrl/ }, "warning");
  });
});

describe("credentials", () => {
  it("complete a short ARN, and grant that provider and its secret only", async () => {
    const { stack, sent } = await deployTool({
      mcp,
      credentials: { provider: `${VAULT}/weather`, parameterName: "X-Key" },
    });
    const providerArn = `${VAULT}/default/apikeycredentialprovider/weather`;
    assert.deepEqual(sent, { apiKey: { providerArn, credentialLocation: "HEADER", credentialParameterName: "X-Key" } });
    const inVault = stack.granted(ROLE, "bedrock-agentcore:GetResourceApiKey").filter((arn) => arn.startsWith(VAULT));
    assert.deepEqual(inVault, [`${VAULT}/default`, providerArn]);
    assert.deepEqual(stack.granted(ROLE, "secretsmanager:GetSecretValue"), [
      `arn:aws:secretsmanager:${OWN}:secret:bedrock-agentcore-identity!default/apikey/weather-??????`,
      `arn:aws:secretsmanager:${OWN}:secret:bedrock-agentcore-identity!default/apikey/weather-????????-??????`,
    ]);
    assert.deepEqual(stack.granted(ROLE, "bedrock-agentcore:GetResourceOauth2Token"), []);
  });

  it("take a provider's ARN as an Output", async () => {
    const { sent } = await deployTool({
      mcp,
      credentials: { provider: pulumi.output(`${VAULT}/crm`), scopes: "read" },
    });
    const providerArn = `${VAULT}/default/oauth2credentialprovider/crm`;
    assert.deepEqual(sent, { oauth: { providerArn, scopes: ["read"], grantType: "CLIENT_CREDENTIALS" } });
  });

  it("put a created key where the spec says, and keep secrets out of the plan", async () => {
    const securitySchemes = { token: { type: "apiKey", in: "query", name: "appid" } };
    const { stack, sent } = await deployTool({
      openapi: spec(undefined, { components: { securitySchemes } }),
      credentials: "key",
    });
    const { credentialProviderArn: providerArn, apiKey } = stack.one("AgentcoreApiKeyCredentialProvider");
    assert.equal(apiKey, "hunter2-key");
    assert.deepEqual(sent, {
      apiKey: { providerArn, credentialLocation: "QUERY_PARAMETER", credentialParameterName: "appid" },
    });
    assert.doesNotMatch(JSON.stringify(stack.plan), /hunter2/);
  });

  it("create each vendor's client in its own block", async () => {
    const client = { clientId: "id", clientSecret: "secret" };
    const endpoints = {
      issuer: "https://a.example.com",
      authorizationEndpoint: "https://a.example.com/a",
      tokenEndpoint: "https://a.example.com/t",
    };
    const entries = {
      a: { ...client, vendor: "GitHub" },
      b: { ...client, vendor: "okta", ...endpoints },
      c: { ...client, ...endpoints },
    };
    const stack = await deploy({ credentials: entries });
    const sent = (key) => {
      const provider = stack.one("AgentcoreOauth2CredentialProvider", `shop.credential.${key}`);
      return [provider.credentialProviderVendor, provider.oauth2ProviderConfig];
    };
    assert.deepEqual(["a", "b", "c"].map(sent), [
      ["GithubOauth2", { githubOauth2ProviderConfig: client }],
      ["OktaOauth2", { includedOauth2ProviderConfig: { ...client, ...endpoints } }],
      [
        "CustomOauth2",
        { customOauth2ProviderConfig: { ...client, oauthDiscovery: { authorizationServerMetadata: endpoints } } },
      ],
    ]);
  });

  it("give a gateway that stands alone the callback URL", async () => {
    const stack = await deploy(
      () => new Gateway("door", { credentials, tools: { api: { mcp, credentials: "client" } } }),
    );
    assert.equal(
      await valueOf(stack.result.credentials.client.callbackUrl),
      stack.one("AgentcoreOauth2CredentialProvider").callbackUrl,
    );
  });

  const lambda = tool(lambdaArn("echo"));
  const override = { path: "/pets/{id}", method: "GET", name: "getPet" };
  const refusals = {
    "two targets": [{ ...lambda, mcp }, "", /function and mcp/],
    "toolSchema without function": [{ mcp, toolSchema: SCHEMA }, ".toolSchema", /goes with function/],
    "an unencrypted MCP server": [{ mcp: "http://example.com" }, ".mcp", /https/],
    "a key for a function": [{ ...lambda, credentials: "key" }, ".credentials", /not take API_KEY for function/],
    "a service for a function": [{ ...lambda, credentials: { service: "lambda" } }, ".credentials", /with a service/],
    "none for Smithy": [{ smithy: "s3://specs/a.json", credentials: "NONE" }, ".credentials", /not take NONE/],
    "OAuth for a REST stage": [{ apiGateway, credentials: "client" }, ".credentials", /not take OAUTH/],
    "the role without a service": [{ mcp, credentials: { type: "GATEWAY_IAM_ROLE" } }, ".credentials", /needs service/],
    "a short ARN alone": [{ mcp, credentials: { provider: `${VAULT}/a` } }, ".credentials", /needs type/],
    "a type without provider": [{ mcp, credentials: "API_KEY" }, ".credentials", /needs provider/],
    "another type's key": [
      { mcp, credentials: { provider: "key", scopes: ["a"] } },
      ".credentials.scopes",
      /not apply to API_KEY/,
    ],
    "another type's entry": [
      { mcp, credentials: { type: "OAUTH", provider: "key" } },
      ".credentials.provider",
      /holds API_KEY/,
    ],
    "a secret's ARN": [
      { mcp, credentials: { type: "API_KEY", provider: `arn:aws:secretsmanager:${OWN}:secret:a` } },
      ".credentials.provider",
      /apikeycredentialprovider/,
    ],
    "a secret in place of a key, without showing it": [
      { mcp, credentials: "hunter2" },
      ".credentials",
      /^(?!.*hunter2).*neither a key/,
    ],
    "consent without a return URL": [
      { openapi: spec(), credentials: { ...consent, defaultReturnUrl: undefined } },
      ".credentials",
      /needs defaultReturnUrl/,
    ],
    "consent without the server's tools": [{ mcp, credentials: consent }, "", /needs mcpToolSchema/],
    "the server's tools without consent": [{ mcp, mcpToolSchema: SCHEMA }, ".mcpToolSchema", /only for/],
    "an override outside the filters": [
      { apiGateway: { ...apiGateway, overrides: [{ ...override, path: "/petshop" }] } },
      ".apiGateway.overrides[0]",
      /no filter/,
    ],
  };
  for (const [name, [api, path, message]] of Object.entries(refusals)) {
    it(`refuse ${name}`, () =>
      assertProblems(read({ credentials, tools: { api } }), { [`tools.api${path}`]: message }));
  }

  it("refuse providers that are incomplete or mixed", () => {
    const { client } = credentials;
    const entries = {
      a: {},
      b: { ...client, apiKey: "a" },
      c: { ...client, vendor: "Google" },
      d: { ...client, discoveryUrl: undefined },
    };
    assertProblems(read({ credentials: entries }), {
      "credentials.a": /needs apiKey/,
      "credentials.b": /two entries/,
      "credentials.c.discoveryUrl": /vendor Google/,
      "credentials.d": /a vendor, a discoveryUrl/,
    });
  });

  it("check what a tool asks of its gateway", () => {
    const tools = { user: { mcp, mcpToolSchema: SCHEMA, credentials: consent }, live: { mcp, listingMode: "dynamic" } };
    const result = read({
      credentials,
      tools,
      gateways: { main: { tools: ["user", "live"], protocol: { searchType: "SEMANTIC" } } },
    });
    assertProblems(result, { "tools.live.listingMode": /semantic search/ });
    assertProblems(result, { "tools.user.credentials.grantType": /CUSTOM_JWT/ }, "warning");
  });

  it("let the role call one REST stage", async () => {
    const { stack, sent } = await deployTool({
      apiGateway: { ...apiGateway, restApiId: pulumi.output("abc123"), overrides: override },
    });
    assert.deepEqual(sent, { gatewayIamRole: {} });
    assert.deepEqual(stack.granted(ROLE, "execute-api:Invoke"), [`arn:aws:execute-api:${OWN}:abc123/prod/*`]);
    assert.deepEqual(
      stack.one("AgentcoreGatewayTarget").targetConfiguration.mcp.apiGateway.apiGatewayToolConfiguration,
      {
        toolFilters: [{ filterPath: "/pets/*", methods: ["GET"] }],
        toolOverrides: [override],
      },
    );
  });
});
