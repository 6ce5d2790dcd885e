import { ACCOUNT, AGENTCORE, OWN_ACCOUNT, allow, arn, providerArn, trust } from "./resources.mjs";

export const OPTIONS = {
  "gateway-authorizer-required": { allowedGateways: ["*-listed"] },
  "jwt-issuer-allowed": { allowedIssuers: ["https://login.example.com/", "https://*.example.org/tenants/*"] },
  "endpoint-host-allowed": { allowedHosts: ["*.example.com"] },
  "environment-no-secrets": { allowedVariables: ["PAGE_*"] },
};

const server = (endpoint = "https://mcp.example.com/mcp") => ({ mcpServer: { endpoint } });
const apiKey = (settings) => ({ apiKey: { providerArn: providerArn("apikey"), ...settings } });
const oauth = (settings) => ({ oauth: { providerArn: providerArn("oauth2"), scopes: ["read"], ...settings } });
const codeGrant = (defaultReturnUrl = "https://app.example.com/back") =>
  oauth({ grantType: "AUTHORIZATION_CODE", defaultReturnUrl });
const openApi = (url, { variables, operation } = {}) =>
  JSON.stringify({
    openapi: "3.0.3",
    info: { title: "Orders", version: "1" },
    servers: [{ url, variables }],
    paths: { "/orders": { get: { operationId: "list", responses: {}, ...operation } } },
  });

const ROLE = { gatewayIamRole: {} };
const KEY = arn("kms", "key/1234abcd-12ab-34cd-56ef-1234567890ab");
const CLAIM = {
  inboundTokenClaimName: "team",
  inboundTokenClaimValueType: "STRING",
  authorizingClaimMatchValue: { claimMatchOperator: "EQUALS", claimMatchValue: { matchValueString: "shop" } },
};
const COGNITO = "https://cognito-idp.us-east-1.amazonaws.com/us-east-1_pool";
const ANY_FUNCTION = [allow("lambda:InvokeFunction", "*")];
const ONE_FUNCTION = [allow("lambda:InvokeFunction", arn("lambda", "function:tool"))];

const gateway = (r, inputs) => [r.role(), r.gateway(inputs)];
const runtime = (r, inputs) => [r.role(), r.runtime(inputs)];
const target = (r, mcp, credential, inputs) => [...gateway(r, inputs), r.target(mcp, credential)];
const issuer = (url) => (r) => gateway(r, r.jwt({ issuer: url, allowedClients: ["web"] }));
const keyAt = (providerArn) => (r) => target(r, server(), apiKey({ providerArn }));
const granting = (Action, Resource) => (r) => [r.role(), r.rolePolicy([allow(Action, Resource)])];
const trusting = (condition) => (r) => [r.role({ trusted: trust(condition) })];
const tool = (r, permission) => [r.function(), ...target(r, r.lambda(), ROLE), permission];
const variables = (environmentVariables) => (r) => runtime(r, { environmentVariables });

/** For each rule, stacks that break it once and stacks that keep it. `r` is `resourcesOf` either provider. */
export const CASES = {
  "gateway-authorizer-required": {
    fail: {
      NONE: (r) => gateway(r, { authorizerType: "NONE" }),
      AUTHENTICATE_ONLY: (r) => gateway(r, { authorizerType: "AUTHENTICATE_ONLY" }),
    },
    pass: {
      AWS_IAM: (r) => gateway(r),
      "a listed name in AWS": (r) => gateway(r, { authorizerType: "NONE", name: r.id("listed") }),
      "a listed logical name": (r) => [r.role(), { ...r.gateway({ authorizerType: "NONE" }), name: r.id("listed") }],
    },
  },
  "jwt-discovery-https": {
    fail: {
      "a gateway": issuer("http://login.example.com"),
      "a runtime": (r) => runtime(r, r.jwt({ issuer: "http://login.example.com", allowedClients: [r.unknown("web")] })),
    },
    pass: { HTTPS: issuer("https://login.example.com") },
  },
  "jwt-binding-required": {
    fail: {
      "a gateway": (r) => gateway(r, r.jwt({})),
      "a runtime": (r) => runtime(r, r.jwt({})),
      "empty lists": (r) => gateway(r, r.jwt({ audiences: [], allowedClients: [] })),
    },
    pass: {
      "an audience": (r) => gateway(r, r.jwt({ audiences: ["shop"] })),
      "a client that is being created": (r) => runtime(r, r.jwt({ allowedClients: [r.unknown("web")] })),
      "a scope beside an unknown list": (r) => gateway(r, r.jwt({ audiences: r.unknown([]), allowedScopes: ["a"] })),
      "a claim": (r) => gateway(r, r.jwt({ customClaims: [CLAIM] })),
    },
  },
  "jwt-issuer-allowed": {
    fail: {
      "another issuer": issuer("https://login.example.net"),
      "a listed issuer as a prefix": issuer("https://login.example.com.example.net"),
      "a listed issuer as a user name": issuer("https://login.example.com@example.net"),
      "a listed host in the query": issuer("https://example.net?.example.org/tenants/a"),
    },
    pass: { listed: issuer("https://login.example.com"), "a glob": issuer("https://id.example.org/tenants/shop") },
  },
  "no-credentials-behind-open-gateway": {
    fail: {
      "an API key": (r) => target(r, server(), apiKey(), { authorizerType: "NONE" }),
      "a new OAuth client": (r) => [
        r.oauthProvider(),
        ...target(r, server(), oauth({ providerArn: r.newProviderArn("oauth2") }), {
          authorizerType: "AUTHENTICATE_ONLY",
        }),
      ],
    },
    pass: {
      "a closed gateway": (r) => target(r, server(), apiKey()),
      "nothing stored": (r) => [r.function(), ...target(r, r.lambda(), ROLE, { authorizerType: "NONE" })],
    },
  },
  "credential-provider-arn-valid": {
    fail: {
      "a short ARN": keyAt(arn("bedrock-agentcore", "token-vault/crm")),
      "the other kind": keyAt(providerArn("oauth2")),
      "another account": keyAt(providerArn("apikey", { account: "210987654321" })),
      "another region": keyAt(providerArn("apikey", { region: "eu-west-1" })),
      "a new provider of the other kind": (r) => [r.oauthProvider(), ...keyAt(r.newProviderArn("oauth2"))(r)],
    },
    pass: {
      "an existing provider": keyAt(providerArn("apikey")),
      "a new provider": (r) => [r.apiKeyProvider(), ...keyAt(r.newProviderArn("apikey"))(r)],
    },
  },
  "credential-fits-target": {
    fail: {
      "a function with an API key": (r) => [r.function(), ...target(r, r.lambda(), apiKey())],
      "a function with nothing": (r) => [r.function(), ...target(r, r.lambda())],
      "an MCP server with the bare role": (r) => target(r, server(), ROLE),
    },
    pass: {
      "a function with the role": (r) => [r.function(), ...target(r, r.lambda(), ROLE)],
      "an MCP server with a signing role": (r) => target(r, server(), { gatewayIamRole: { service: "lambda" } }),
      "an API with nothing": (r) => target(r, r.openApi(openApi("https://api.example.com"))),
    },
  },
  "oauth-no-wildcard-scopes": {
    fail: { "after an unknown scope": (r) => target(r, server(), oauth({ scopes: [r.unknown("read"), "orders:*"] })) },
    pass: { named: (r) => target(r, server(), oauth()) },
  },
  "oauth-code-grant-needs-jwt": {
    fail: { AWS_IAM: (r) => target(r, server(), codeGrant()) },
    pass: {
      CUSTOM_JWT: (r) => target(r, server(), codeGrant(), r.jwt()),
      "client credentials": (r) => target(r, server(), oauth()),
    },
  },
  "oauth-return-url-https": {
    fail: {
      "a target": (r) => target(r, server(), codeGrant("http://app.example.com/back"), r.jwt()),
      "a workload identity": (r) => [r.workloadIdentity("http://app.example.com/back")],
    },
    pass: {
      HTTPS: (r) => [r.workloadIdentity("https://app.example.com"), ...target(r, server(), codeGrant(), r.jwt())],
    },
  },
  "credentialed-endpoint-https": {
    fail: {
      "an API": (r) => target(r, r.openApi(openApi("http://api.example.com")), apiKey()),
      "an MCP server": (r) => target(r, server("http://mcp.example.com"), apiKey()),
      "an API in YAML": (r) => target(r, r.openApi("servers:\n  - url: http://api.example.com\n"), apiKey()),
      "an operation's own server": (r) => {
        const operation = { servers: [{ url: "http://old.example.com" }] };
        return target(r, r.openApi(openApi("https://api.example.com", { operation })), apiKey());
      },
      "a scheme that a caller may choose": (r) => {
        const variables = { scheme: { default: "https", enum: ["https", "http"] } };
        return target(r, r.openApi(openApi("{scheme}://api.example.com", { variables })), apiKey());
      },
      "an API in S3": (r) => [
        {
          type: "aws:s3/bucketObjectv2:BucketObjectv2",
          name: r.id("object"),
          inputs: { bucket: "specs", key: r.id("api.json"), content: openApi("http://api.example.com") },
        },
        ...target(r, { openApiSchema: { s3: { uri: `s3://specs/${r.id("api.json")}` } } }, apiKey()),
      ],
      "an authorization server": (r) => [r.oauthProvider("http://login.example.com")],
    },
    pass: {
      "no credential": (r) => target(r, r.openApi(openApi("http://api.example.com"))),
      "a scheme in a variable": (r) => {
        const variables = { scheme: { default: "https" } };
        return target(r, r.openApi(openApi("{scheme}://api.example.com", { variables })), apiKey());
      },
    },
  },
  "endpoint-host-allowed": {
    fail: {
      "an MCP server": (r) => target(r, server("https://mcp.example.com@example.net/mcp")),
      "an API": (r) => target(r, r.openApi(openApi("https://example.net/api.example.com"))),
      "a host that a caller may choose": (r) => {
        const variables = { domain: { default: "example.com", enum: ["example.com", "example.net"] } };
        return target(r, r.openApi(openApi("https://api.{domain}", { variables })));
      },
    },
    pass: { listed: (r) => target(r, server("https://MCP.eu.example.com:8443/mcp")) },
  },
  "role-confused-deputy": {
    fail: {
      "no condition": trusting(undefined),
      "any account's ARN": trusting({ ArnLike: { "aws:SourceArn": "arn:aws:bedrock-agentcore:*:*:*" } }),
      "any organization's path": trusting({ "ForAnyValue:StringLike": { "aws:SourceOrgPaths": "o-*/r-ab12/*" } }),
      "a negation": trusting({ StringNotEquals: { "aws:SourceAccount": ACCOUNT } }),
      "a condition that may be absent": trusting({ StringEqualsIfExists: { "aws:SourceAccount": ACCOUNT } }),
      "everyone, for a gateway's role": (r) => [r.role({ trusted: trust(undefined, "*") }), r.gateway()],
    },
    pass: {
      "an account": trusting(OWN_ACCOUNT),
      "a path": trusting({ "ForAnyValue:StringLike": { "aws:SourceOrgPaths": "o-a1b2c3d4e5/r-ab12/*" } }),
      "an ARN": trusting({ ArnLike: { "AWS:SourceARN": [arn("bedrock-agentcore", "*")] } }),
      "another service": (r) => [r.role({ trusted: trust(undefined, { Service: "lambda.amazonaws.com" }) })],
    },
  },
  "role-no-wildcards": {
    fail: {
      "a policy of its own": granting("lambda:InvokeFunction", "*"),
      "a policy inside the role": (r) => [r.role({ inline: ANY_FUNCTION })],
      "an attached policy": (r) => [r.role(), ...r.attachedPolicy(ANY_FUNCTION)],
      "a policy that the role lists": (r) => [
        r.managedPolicy(ANY_FUNCTION),
        r.role({ managedPolicyArns: [r.policyArn] }),
      ],
      "a policy of AWS": (r) => [r.role({ managedPolicyArns: ["arn:aws:iam::aws:policy/service-role/AWSLambdaRole"] })],
      "a policy for a gateway's existing role": (r) => [
        r.gateway({ roleArn: `arn:aws:iam::${ACCOUNT}:role/team/${r.id("old")}` }),
        r.rolePolicy(ANY_FUNCTION, r.id("old")),
      ],
      "a prefix of functions": granting("LAMBDA:Invoke*", [arn("lambda", "function:shop-*")]),
      "a short pattern": granting("*", "arn:aws:lambda:*"),
      "every provider": granting("bedrock-agentcore:Get*", arn("bedrock-agentcore", "token-vault/default/*")),
      "the vault's secrets": granting("secretsmanager:*", arn("secretsmanager", "secret:bedrock-agentcore-*")),
      "a prefix of secrets": granting("secretsmanager:GetSecretValue", arn("secretsmanager", "secret:prod-*")),
      "the vault's API keys": granting(
        "secretsmanager:*",
        arn("secretsmanager", "secret:bedrock-agentcore-identity!default/*/a-*"),
      ),
      "every key's pairs": granting("kms:GenerateDataKeyPair", "*"),
      "a folder of secrets": granting("secretsmanager:GetSecretValue", arn("secretsmanager", "secret:prod/*")),
      "every key": granting("kms:Decrypt", arn("kms", "key/*")),
      NotAction: (r) => [r.role({ inline: [{ Effect: "Allow", NotAction: "iam:*", Resource: arn("kms", "*") }] })],
      NotResource: (r) => [r.role({ inline: [{ Effect: "Allow", Action: "kms:Decrypt", NotResource: KEY }] })],
    },
    pass: {
      "exact ARNs": (r) => [r.role({ inline: [allow("kms:*", KEY)] }), ...r.attachedPolicy(ONE_FUNCTION)],
      "a function's versions": granting("lambda:InvokeFunction", arn("lambda", "function:tool:*")),
      "a secret's suffix": granting("secretsmanager:GetSecretValue", [
        arn("secretsmanager", "secret:crm-??????"),
        arn("secretsmanager", "secret:bedrock-agentcore-identity!default/apikey/crm-*"),
      ]),
      "a gateway's own identity": granting("bedrock-agentcore:GetResourceApiKey", [
        providerArn("apikey"),
        arn("bedrock-agentcore", "workload-identity-directory/default/workload-identity/shop-*"),
      ]),
      "other actions": granting(["xray:PutTraceSegments", "kms:ListKeys"], "*"),
      "network interfaces": granting("ec2:*", "*"),
      "a denial": (r) => [r.role({ inline: [{ Effect: "Deny", Action: "*", Resource: "*" }] })],
      "a role for Lambda": (r) => [
        r.role({ trusted: trust(undefined, { Service: "lambda.amazonaws.com" }) }),
        r.rolePolicy(ANY_FUNCTION),
      ],
    },
  },
  "lambda-permission-scoped": {
    fail: {
      "everyone, for a tool": (r) => tool(r, r.permission("*")),
      "a public URL for a tool": (r) => tool(r, r.permission("*", { invokedViaFunctionUrl: true })),
      "everyone, beside a gateway": (r) => [r.function(), ...gateway(r), r.permission("*")],
      "the bare service": (r) => [r.function(), r.permission(AGENTCORE)],
      "a function's whole policy": (r) => [
        r.function(),
        {
          type: "aws-native:lambda:ResourcePolicy",
          name: r.id("policy"),
          inputs: { resourceArn: r.functionArn, policyDocument: { Statement: [trust(undefined)] } },
        },
      ],
    },
    pass: {
      "the gateway's role": (r) => tool(r, r.permission(r.roleArn)),
      "the service, for one account": (r) => tool(r, r.permission(AGENTCORE, { sourceAccount: ACCOUNT })),
      "a public URL for another function": (r) => [
        r.function(),
        ...gateway(r),
        r.permission("*", { action: "lambda:InvokeFunctionUrl", functionUrlAuthType: "NONE" }),
      ],
    },
  },
  "api-key-not-in-query": {
    fail: { query: (r) => target(r, server(), apiKey({ credentialLocation: "QUERY_PARAMETER" })) },
    pass: { header: (r) => target(r, server(), apiKey({ credentialLocation: "HEADER" })) },
  },
  "cognito-clients-required": {
    fail: { "audiences only": (r) => gateway(r, r.jwt({ issuer: COGNITO, audiences: ["web"] })) },
    pass: { clients: issuer(COGNITO), "another issuer": (r) => gateway(r, r.jwt({ audiences: ["web"] })) },
  },
  "gateway-no-debug-exceptions": {
    fail: { DEBUG: (r) => gateway(r, { exceptionLevel: "DEBUG" }) },
    pass: { none: (r) => gateway(r) },
  },
  "policy-engine-enforced": {
    fail: { LOG_ONLY: (r) => gateway(r, { policyEngineConfiguration: { arn: r.unknown("arn"), mode: "LOG_ONLY" } }) },
    pass: { ENFORCE: (r) => gateway(r, { policyEngineConfiguration: { arn: r.unknown("arn"), mode: "ENFORCE" } }) },
  },
  "environment-no-secrets": {
    fail: {
      "an unknown value": (r) => variables({ DB_PASSWORD_PROD: r.unknown("a") })(r),
      "camel case": variables({ openaiApiKey: "a" }),
      "words run together": variables({ PGPASSWORD: "a" }),
      "a plural": variables({ API_KEYS: "a" }),
      "a password in a URL": variables({ DATABASE_URL: "postgres://shop:a@db.example.com/orders" }),
    },
    pass: {
      "names about secrets": variables({ SECRET_ARN: "a", TOKEN_URL: "b", MAX_TOKENS: "1", TOKEN_TYPE: "c" }),
      "a URL with a port": variables({ DATABASE_URL: "postgres://db.example.com:5432/orders?user=a@b" }),
      "an ARN": variables({ DB_SECRET: arn("secretsmanager", "secret:db-abcdef") }),
      listed: variables({ PAGE_TOKEN: "a" }),
    },
  },
  "runtime-in-vpc": {
    fail: { PUBLIC: (r) => runtime(r) },
    pass: { VPC: (r) => runtime(r, { mode: "VPC" }) },
  },
  "memory-customer-key": {
    fail: { "no key": (r) => [r.memory()] },
    pass: { "a new key": (r) => [r.role(), r.memory({ encryptionKeyArn: r.unknown(KEY) })] },
  },
  "gateway-customer-key": {
    fail: { "no key": (r) => gateway(r) },
    pass: { "a key": (r) => gateway(r, { kmsKeyArn: KEY }) },
  },
  "browser-in-vpc": {
    fail: { PUBLIC: (r) => [r.browser("PUBLIC")] },
    pass: { VPC: (r) => [r.browser("VPC")] },
  },
  "browser-recorded": {
    fail: {
      "no recording": (r) => [r.browser("VPC")],
      "turned off": (r) => [r.browser("VPC", { enabled: false, s3Location: { bucket: "films", prefix: "a" } })],
    },
    pass: { recorded: (r) => [r.browser("VPC", { enabled: true, s3Location: { bucket: "films", prefix: "a" } })] },
  },
  "code-interpreter-in-vpc": {
    fail: { SANDBOX: (r) => [r.interpreter("SANDBOX")] },
    pass: { VPC: (r) => [r.interpreter("VPC")] },
  },
};
