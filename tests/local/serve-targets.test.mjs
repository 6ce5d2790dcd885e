import assert from "node:assert/strict";
import fc from "fast-check";
import { beforeEach, describe, it } from "mocha";
import { requestFor, UnsendableArgument } from "../../dist/local/serve/targets/http/request.js";
import { allow, handDrivenCloud, policy } from "../support/declarations.mjs";
import { callTool, connect, listTools, signingFetch } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import {
  API,
  inline,
  mcpServer,
  NOTES_MODEL,
  NOTES_ORIGIN,
  oauthServer,
  openApi,
  upstreamsEachTest,
} from "../support/upstreams.mjs";

const MCP = "https://mcp.example.com";
const LOGIN = "https://login.example.com";
const KEY = "s3cret key/+";
const string = { type: "string" };
const json = (schema) => ({ content: { "application/json": { schema } } });

describe("a local gateway's targets", () => {
  const start = servingEachTest();
  const upstream = upstreamsEachTest();
  let cloud, create, update, gateway, grants, server;
  beforeEach(() => {
    const driven = handDrivenCloud();
    ({ cloud, create, update } = driven);
    gateway = driven.gateway("default", { exceptionLevel: "DEBUG" });
    grants = create("rolePolicy", "all", { role: "default", policy: allow("*", "*") });
  });

  const target = (name, mcp, credentialProviderConfiguration) =>
    create("target", name, {
      name,
      gatewayIdentifier: gateway.id,
      targetConfiguration: { mcp },
      credentialProviderConfiguration,
    });
  const api = (document, credentials) => target("api", { openApiSchema: inline(document) }, credentials);
  const open = async () => connect((server = await start(cloud.store)).url);
  const namesOf = async (client) => (await listTools(client)).map(({ name }) => name);
  const deny = (Action, Resource = "*") =>
    update("rolePolicy", grants.id, {
      policy: policy({ Effect: "Allow", Action: "*", Resource: "*" }, { Effect: "Deny", Action, Resource }),
    });
  const apiKey = (settings) => ({
    apiKey: {
      providerArn: create("apiKeyProvider", "key", { name: "key", apiKey: KEY }).credentialProviderArn,
      ...settings,
    },
  });
  const custom = (clientSecret, oauthDiscovery = { discoveryUrl: `${LOGIN}/.well-known/openid-configuration` }) => ({
    oauth2ProviderConfig: { customOauth2ProviderConfig: { clientId: "shop", clientSecret, oauthDiscovery } },
  });
  const oauth = (settings, config = custom("first")) => {
    const provider = create("oauthProvider", "login", {
      name: "login",
      credentialProviderVendor: "CustomOauth2",
      ...config,
    });
    return { oauth: { providerArn: provider.credentialProviderArn, scopes: ["read", "write"], ...settings } };
  };

  describe("OpenAPI", () => {
    it("puts each argument in its place", async () => {
      const requests = await upstream(API);
      const parameters = [
        { name: "tag", in: "query", schema: { type: "array", items: string } },
        { name: "ids", in: "query", explode: false, schema: { type: "array" } },
        { name: "X-Trace", in: "header", schema: string },
        { name: "session", in: "cookie", schema: string },
      ];
      const pet = { $ref: "#/components/schemas/Pet" };
      const properties = { name: { ...string, nullable: true }, born: { ...string, readOnly: true }, mother: pet };
      const components = { schemas: { Pet: { type: "object", properties, required: ["name", "born"] } } };
      const put = { operationId: "save", summary: "Saves", parameters, requestBody: json(pet) };
      api(openApi({ "/pets/{id}": { parameters: [{ name: "id", in: "path", schema: string }], put } }, { components }));
      const client = await open();
      const [{ description, inputSchema }] = await listTools(client);
      assert.deepEqual([description, inputSchema.required], ["Saves", ["id", "name"]]);

      const body = { name: null, mother: { name: "Mö" } };
      const args = { id: "a/b?c#d", tag: ["x y", "&z="], ids: [1, 2], "X-Trace": "7", session: "a; b", ...body };
      assert.deepEqual(await callTool(client, "api___save", args), { ok: true });
      const [{ method, url, headers, body: sent }] = requests;
      assert.equal(`${method} ${url}`, "PUT /v1/pets/a%2Fb%3Fc%23d?tag=x%20y&tag=%26z%3D&ids=1%2C2");
      assert.deepEqual(
        [headers["x-trace"], headers.cookie, headers.authorization],
        ["7", "session=a%3B%20b", undefined],
      );
      assert.deepEqual(JSON.parse(sent), body);

      await assert.rejects(callTool(client, "api___save", { ...args, id: ".." }), /ValidationException.*\n.*'\/id'/);
      await assert.rejects(callTool(client, "api___save", { ...args, "X-Trace": "a\r\nb: c" }), /one line/);
      assert.equal(requests.length, 1);
    });

    it("reads YAML from S3, and sends forms and lists", async () => {
      const requests = await upstream(API);
      const content = `openapi: 3.1.0
servers: [{url: "${API}"}]
paths:
  /form: {post: {operationId: form, requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {a: {}}}}}}}}
  /list: {post: {operationId: list, requestBody: {content: {application/json: {schema: {type: array}}}}}}`;
      create("object", "spec", { bucket: "specs", key: "api.yml", content });
      target("api", { openApiSchema: { s3: { uri: "s3://specs/api.yml" } } });
      const client = await open();
      await callTool(client, "api___form", { a: ["b&c", 2] });
      await callTool(client, "api___list", { body: [1] });
      assert.deepEqual(
        requests.map(({ headers, body }) => [headers["content-type"], body]),
        [
          ["application/x-www-form-urlencoded", "a=b%26c&a=2"],
          ["application/json", "[1]"],
        ],
      );
    });

    it("lets a server variable choose only a host that the schema lists", async () => {
      const [usual, other] = [await upstream(API), await upstream("https://eu.example.com")];
      const variables = {
        site: { default: "api", enum: ["api", "eu"] },
        domain: { default: "example.com" },
        base: { default: "a/b" },
      };
      api(openApi(undefined, { servers: [{ url: "https://{site}.{domain}/{base}", variables }] }));
      const client = await open();
      await callTool(client, "api___ping");
      await callTool(client, "api___ping", { site: "eu", base: "c/d" });
      assert.deepEqual([usual[0].url, other[0].url], ["/a/b/ping", "/c%2Fd/ping"]);
      const unlisted = await upstream("https://api.example.org");
      await assert.rejects(callTool(client, "api___ping", { domain: "example.org" }), /allowed values/);
      assert.equal(unlisted.length, 0);
    });

    it("keeps any text within its segment of the path", () => {
      const operation = {
        method: "GET",
        server: API,
        path: "/a/{id}/z",
        fields: [{ argument: "id", name: "id", in: "path" }],
      };
      const texts = fc.string({ unit: fc.constantFrom(..."./\\?#@:é \t{}", "%2e", "..", "$&") });
      const holds = (id) => {
        if (["", ".", ".."].includes(id)) return assert.throws(() => requestFor(operation, { id }), UnsendableArgument);
        const { origin, pathname, search, hash } = requestFor(operation, { id }).url;
        assert.deepEqual(
          [origin, search + hash, ...pathname.split("/").map(decodeURIComponent)],
          [API, "", "", "a", id, "z"],
        );
      };
      fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 500 });
    });

    it("reports an answer that is too large, a dropped connection and a bad endpoint setting", async () => {
      const answers = [() => "x".repeat(7 << 20), ({ socket }) => void socket.destroy()];
      await upstream(API, (request) => answers.shift()(request));
      api(openApi());
      const client = await open();
      await assert.rejects(callTool(client, "api___ping"), /larger than 6 MB/);
      await assert.rejects(callTool(client, "api___ping"), /did not answer/);
      process.env.AGENTCORE_LOCAL_ENDPOINTS += ",nonsense";
      await assert.rejects(callTool(client, "api___ping"), /Entry 2 of AGENTCORE_LOCAL_ENDPOINTS/);
    });
  });

  describe("Smithy", () => {
    const notes = () => target("notes", { smithyModel: inline(NOTES_MODEL) }, { gatewayIamRole: {} });

    it("follows restJson1's bindings and signs for the modelled service", async () => {
      const requests = await upstream(NOTES_ORIGIN);
      notes();
      const client = await open();
      const time = "2024-01-01T00:00:00Z";
      const args = { key: "a b/c", version: 2, since: time, labels: { team: "red" }, note: { parent: { due: time } } };
      await callTool(client, "notes___PutNote", args);
      const [{ method, url, headers, body }] = requests;
      assert.equal(`${method} ${url}`, "PUT /notes/a%20b/c?kind=note&v=2");
      assert.deepEqual(
        [headers["if-modified-since"], headers["x-label-team"]],
        ["Mon, 01 Jan 2024 00:00:00 GMT", "red"],
      );
      assert.deepEqual(JSON.parse(body), { Note: { parent: { due_at: 1704067200 } } });
      assert.match(
        headers.authorization,
        /^AWS4-HMAC-SHA256 Credential=LOCAL\w+\/\d+\/us-east-1\/notebook\/aws4_request/,
      );
      await assert.rejects(callTool(client, "notes___PutNote", { key: "a/../b" }), /part of the path/);
    });

    it("says how to stand in for a host of AWS", async () => {
      notes();
      const hint = `AGENTCORE_LOCAL_ENDPOINTS=${NOTES_ORIGIN}=`;
      await assert.rejects(callTool(await open(), "notes___PutNote", { key: "a" }), new RegExp(hint));
    });
  });

  describe("MCP servers", () => {
    const proxy = (settings, credentials) =>
      target("mcp", { mcpServer: { endpoint: `${MCP}/mcp`, ...settings } }, credentials);

    it("lists every page, and passes on results and errors", async () => {
      const result = { content: [{ type: "image", data: "AA==", mimeType: "image/png" }], structuredContent: { n: 1 } };
      const answers = {
        draw: () => result,
        refuse: () => ({ isError: true, content: [{ type: "text", text: `Bad key ${KEY}` }] }),
        crash: () => assert.fail(`No use for ${KEY}`),
        flood: () => ({ content: [{ type: "text", text: "x".repeat(7 << 20) }] }),
      };
      await upstream(
        MCP,
        mcpServer(Object.keys(answers), ({ name }) => answers[name]()),
      );
      proxy({}, apiKey());
      const client = await open();
      assert.deepEqual(await namesOf(client), ["mcp___draw", "mcp___refuse", "mcp___crash", "mcp___flood"]);
      assert.deepEqual(await client.callTool({ name: "mcp___draw" }), result);
      await assert.rejects(callTool(client, "mcp___refuse"), /Bad key \[secret\]$/);
      await assert.rejects(callTool(client, "mcp___crash"), /-32603: No use for \[secret\]$/);
      await assert.rejects(callTool(client, "mcp___flood"), /larger than 6 MB/);
    });

    it("takes given tools without asking the server", async () => {
      const requests = await upstream(MCP, mcpServer(["other"]));
      proxy({ mcpToolSchema: inline({ tools: [{ name: "given", inputSchema: { type: "object" } }] }) });
      assert.deepEqual(await namesOf(await open()), ["mcp___given"]);
      assert.equal(requests.length, 0);
    });

    it("serves the other targets while one is down, and finds it when it is back", async () => {
      let answer = (_, response) => void response.writeHead(503).end("Starting");
      await upstream(MCP, (...exchange) => answer(...exchange));
      proxy();
      api(openApi());
      const client = await open();
      assert.deepEqual(await namesOf(client), ["api___ping"]);
      assert.match(server.events[0].message, /lacks the tools of target "mcp".*Starting/);
      await assert.rejects(callTool(client, "mcp___find"), /Unknown tool: mcp___find.*Starting/);
      answer = mcpServer(["find"]);
      assert.deepEqual(await namesOf(client), ["api___ping", "mcp___find"]);
    });

    for (const [listingMode, count] of [
      ["DEFAULT", 1],
      ["DYNAMIC", 2],
    ]) {
      it(`lists ${count} of 2 tools in ${listingMode} mode after the server gains one`, async () => {
        const names = ["first"];
        await upstream(MCP, mcpServer(names));
        proxy({ listingMode });
        const client = await open();
        await namesOf(client);
        names.push("second");
        assert.equal((await namesOf(client)).length, count);
      });
    }
  });

  describe("API Gateway", () => {
    const stage = (restApiId, apiGatewayToolConfiguration, credentials) =>
      target("rest", { apiGateway: { restApiId, stage: "prod", apiGatewayToolConfiguration } }, credentials);
    const restApi = (inputs) => create("aws:apigateway/restApi:RestApi", "pets", inputs).id;
    const originOf = (id) => `https://${id}.execute-api.us-east-1.amazonaws.com`;
    const toolFilters = [{ filterPath: "/pets/*", methods: ["GET"] }];

    it("filters and renames the operations of a body, and needs the grant to invoke them", async () => {
      const parameters = [{ name: "id", in: "path", required: true, type: "string" }];
      const paths = {
        "/pets/{id}": { get: { parameters }, delete: { operationId: "remove", parameters } },
        "/pets/{proxy+}": { get: {} },
        "/owners": { get: { operationId: "owners" } },
      };
      const id = restApi({ body: JSON.stringify({ swagger: "2.0", info: {}, paths }) });
      const requests = await upstream(originOf(id));
      const toolOverrides = [{ path: "/pets/{id}", method: "GET", name: "pet", description: "One pet" }];
      stage(id, { toolFilters, toolOverrides }, { gatewayIamRole: {} });
      const client = await open();
      assert.deepEqual(
        (await listTools(client)).map(({ name, description }) => [name, description]),
        [["rest___pet", "One pet"]],
      );
      await callTool(client, "rest___pet", { id: "7" });
      assert.equal(requests[0].url, "/prod/pets/7");
      assert.match(requests[0].headers.authorization, /\/us-east-1\/execute-api\/aws4_request/);
      deny("execute-api:Invoke", `arn:aws:execute-api:us-east-1:123456789012:${id}/prod/GET/pets/*`);
      await assert.rejects(
        callTool(client, "rest___pet", { id: "7" }),
        /not authorized to perform: execute-api:Invoke/,
      );
    });

    it("reads resources and methods, and sends a key as x-api-key", async () => {
      const id = restApi();
      const resource = (pathPart, parentId) =>
        create("aws:apigateway/resource:Resource", pathPart, { restApi: id, parentId, pathPart }).id;
      create("aws:apigateway/method:Method", "get", {
        restApi: id,
        resourceId: resource("{id}", resource("pets")),
        httpMethod: "GET",
        operationName: "pet",
        requestParameters: { "method.request.querystring.view": false },
      });
      stage(id, { toolFilters }, apiKey());
      const client = await open();
      await assert.rejects(callTool(client, "rest___pet", { id: "7" }), /does not run the integrations/);
      const requests = await upstream(originOf(id));
      await callTool(client, "rest___pet", { id: "7", view: "full" });
      assert.deepEqual([requests[0].url, requests[0].headers["x-api-key"]], ["/prod/pets/7?view=full", KEY]);
    });

    it("says that it does not hold an API", async () => {
      stage("a1b2c3d4e5", { toolFilters });
      await assert.rejects(callTool(await open(), "rest___pet"), /REST API a1b2c3d4e5 is not in the local cloud/);
    });
  });

  describe("credentials", () => {
    it("sends a key with its prefix, and the new one after a rotation", async () => {
      const requests = await upstream(API);
      api(openApi(), apiKey({ credentialParameterName: "X-Key", credentialPrefix: "Token " }));
      const client = await open();
      await callTool(client, "api___ping");
      update("apiKeyProvider", "key", { apiKey: "rotated" });
      await callTool(client, "api___ping");
      assert.deepEqual(
        requests.map(({ headers }) => headers["x-key"]),
        [`Token ${KEY}`, "Token rotated"],
      );
    });

    it("keeps a key out of errors and events, even where the server quotes it", async () => {
      await upstream(API, ({ url }, response) => void response.writeHead(401).end(`${url} ${KEY}`));
      api(openApi(), apiKey({ credentialLocation: "QUERY_PARAMETER", credentialParameterName: "key" }));
      const message =
        "OpenAPIClientException - Error executing HTTP request for ping: status: 401 - /v1/ping?key=[secret] [secret]";
      await assert.rejects(callTool(await open(), "api___ping"), { message });
      assert.equal(server.events[0].error, message);
    });

    it("does not quote a key that no header can hold", async () => {
      await upstream(API);
      api(openApi(), apiKey());
      update("apiKeyProvider", "key", { apiKey: "two\nlines" });
      await assert.rejects(callTool(await open(), "api___ping"), /"\[secret\]" is an invalid header value/);
    });

    it("follows a redirect within the origin only", async () => {
      const elsewhere = await upstream("https://other.example.com");
      const moves = { "/v1/ping": "/v2/ping", "/v2/ping": "https://other.example.com/ping" };
      const requests = await upstream(
        API,
        ({ url }, response) => void response.writeHead(307, { location: moves[url] }).end(),
      );
      api(openApi(), apiKey());
      await assert.rejects(callTool(await open(), "api___ping"), /no call follows it there/);
      assert.deepEqual(
        requests.map(({ headers }) => headers.authorization),
        [KEY, KEY],
      );
      assert.equal(elsewhere.length, 0);
    });

    it("shares one token among calls until the secret is rotated", async () => {
      const [requests, logins] = [await upstream(API), await upstream(LOGIN, oauthServer(LOGIN))];
      api(openApi(), oauth({ customParameters: { audience: "shop" } }));
      const client = await open();
      await Promise.all([callTool(client, "api___ping"), callTool(client, "api___ping")]);
      update("oauthProvider", "login", custom("se:cond"));
      await callTool(client, "api___ping");
      assert.deepEqual(
        requests.map(({ headers }) => headers.authorization),
        ["Bearer token-1", "Bearer token-1", "Bearer token-2"],
      );
      const asked = logins.filter(({ url }) => url === "/token");
      assert.deepEqual(
        asked.map(({ headers }) => atob(headers.authorization.slice(6))),
        ["shop:first", "shop:se%3Acond"],
      );
      assert.equal(asked[0].body, "audience=shop&scope=read+write&grant_type=client_credentials");
    });

    it("asks again after a refusal and after expiry, at an explicit endpoint", async () => {
      let answer = () => ({ error: "invalid_client", error_description: "first is wrong" });
      const [requests, logins] = [await upstream(API), await upstream(LOGIN, (request) => answer(request))];
      const authorizationServerMetadata = {
        tokenEndpoint: `${LOGIN}/token`,
        tokenEndpointAuthMethods: ["client_secret_post"],
      };
      api(openApi(), oauth({ scopes: [] }, custom("first", { authorizationServerMetadata })));
      const client = await open();
      await assert.rejects(callTool(client, "api___ping"), /no access token: .*invalid_client, \[secret\] is wrong/);
      answer = oauthServer(LOGIN, 0);
      await callTool(client, "api___ping");
      await callTool(client, "api___ping");
      assert.equal(requests[1].headers.authorization, "Bearer token-2");
      assert.equal(logins[1].body, "grant_type=client_credentials&client_id=shop&client_secret=first");
    });

    it("asks for consent under the code grant", async () => {
      await upstream(LOGIN, oauthServer(LOGIN));
      const requests = await upstream(API);
      api(openApi(), oauth({ grantType: "AUTHORIZATION_CODE", defaultReturnUrl: "https://app.example.com" }));
      await assert.rejects(callTool(await open(), "api___ping"), /needs a CUSTOM_JWT gateway/);
      update("gateway", gateway.id, {
        authorizerType: "CUSTOM_JWT",
        authorizerConfiguration: {
          customJwtAuthorizer: { discoveryUrl: `${LOGIN}/.well-known/openid-configuration`, allowedClients: ["app"] },
        },
        protocolConfiguration: { mcp: { supportedVersions: ["2025-11-25"] } },
      });
      const client = await connect((await start(cloud.store, { auth: false })).url);
      const { code, data } = await callTool(client, "api___ping").catch((error) => error);
      assert.deepEqual([code, requests.length], [-32042, 0]);
      assert.match(
        data.elicitations[0].url,
        /^https:\/\/login.example.com\/authorize\?scope=read\+write&response_type=code&client_id=shop&/,
      );
    });

    it("signs as the gateway's role, for the given service and region", async () => {
      const requests = await upstream(API);
      api(openApi(), { gatewayIamRole: { service: "bedrock-agentcore", region: "eu-west-1" } });
      await callTool(await open(), "api___ping");
      const [{ url, headers }] = requests;
      const signingDate = new Date(headers["x-amz-date"].replace(/^(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));
      const sign = signingFetch(server.credentialsFor(gateway.roleArn), "eu-west-1", {
        signingDate,
        send: (_, init) => init,
      });
      assert.equal(headers.authorization, (await sign(`http://${headers.host}${url}`)).headers.authorization);
    });

    for (const [kind, credentials, get] of [
      ["a key", apiKey, "GetResourceApiKey"],
      ["a token", oauth, "GetResourceOauth2Token"],
    ]) {
      it(`gives ${kind} only to a role with every grant`, async () => {
        const [requests, logins] = [await upstream(API), await upstream(LOGIN)];
        api(openApi(), credentials());
        const client = await open();
        const identity = ["*directory/default", "*/workload-identity/default-*"];
        for (const [action, resource] of [
          ...identity.map((each) => ["bedrock-agentcore:GetWorkloadAccessToken", each]),
          ...[...identity, "*token-vault/default", "*credentialprovider/*"].map((each) => [
            `bedrock-agentcore:${get}`,
            each,
          ]),
          ["secretsmanager:GetSecretValue", "*bedrock-agentcore-identity!default/*"],
        ]) {
          deny(action, `arn:aws:*:*:*:${resource}`);
          await assert.rejects(callTool(client, "api___ping"), new RegExp(`not authorized to perform: ${action} `));
        }
        assert.equal(requests.length + logins.length, 0);
      });
    }

    it("names a provider that it does not hold, even without DEBUG", async () => {
      update("gateway", gateway.id, { exceptionLevel: undefined });
      const providerArn =
        "arn:aws:bedrock-agentcore:us-east-1:123456789012:token-vault/default/apikeycredentialprovider/old";
      await upstream(API);
      api(openApi(), { apiKey: { providerArn } });
      await assert.rejects(callTool(await open(), "api___ping"), /provider\/old is not in the local cloud/);
    });
  });

  describe("documents that the control plane refuses", () => {
    const get = (operationId) => ({ get: { operationId } });
    const many = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`/${index}`, get(`op${index}`)]));
    const awsJson = { shapes: { "shop#Notes": { type: "service", traits: { "aws.protocols#awsJson1_1": {} } } } };
    for (const [what, kind, payload, message] of [
      ["broken JSON", "openApiSchema", inline("{"), /cannot be read/],
      ["broken YAML", "openApiSchema", inline("a: ["), /cannot be read/],
      ["Swagger 2", "openApiSchema", inline("swagger: '2.0'"), /3.0 or 3.1/],
      ["a relative server", "openApiSchema", inline(openApi(undefined, { servers: [{ url: "/v1" }] })), /absolute URL/],
      ["no operationId", "openApiSchema", inline(openApi({ "/a": get() })), /1 to 1000 operations/],
      ["1001 operations", "openApiSchema", inline(openApi(many)), /1 to 1000 operations/],
      ["a repeated operationId", "openApiSchema", inline(openApi({ "/a": get("a"), "/b": get("a") })), /unique/],
      ["a reference to a file", "openApiSchema", inline(openApi({ "/a": { $ref: "a.yml" } })), /names nothing/],
      [
        "over 1 MB inline",
        "openApiSchema",
        inline(openApi(undefined, { "x-pad": "x".repeat(1 << 20) })),
        /at most 1 MB/,
      ],
      ["a URI without a key", "openApiSchema", { s3: { uri: "s3://specs" } }, /s3:\/\/bucket\/key/],
      ["an object that the role cannot read", "smithyModel", { s3: { uri: "s3://specs/a" } }, /s3:GetObject/],
      ["Smithy IDL", "smithyModel", inline('$version: "2"'), /JSON AST/],
      ["another protocol", "smithyModel", inline(awsJson), /restJson1/],
    ]) {
      it(what, () => {
        deny("s3:GetObject");
        assert.throws(
          () => target("bad", { [kind]: payload }, kind === "smithyModel" ? { gatewayIamRole: {} } : undefined),
          message,
        );
      });
    }
  });
});
