import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { after, before, describe, it } from "mocha";
import { DEVELOPER_CREDENTIALS } from "../../dist/local/serve/index.js";
import { connect, listTools, signingFetch } from "../support/mcp.mjs";
import { allow, GATEWAY_ARN, post, roleArn, servingEachTest, Stack } from "../support/served-stack.mjs";

const outcome = ({ status, error }) => [status, error?.code, error?.message];
const ACCEPTED = [200, undefined, undefined];

describe("the local IAM authorizer", () => {
  const start = servingEachTest();
  const INVALID = [401, -32001, "Authentication error - Invalid credentials"];
  const stack = (authorizerType = "AWS_IAM") =>
    new Stack()
      .gateway({ authorizerType })
      .target("one")
      .role("agent", [allow("bedrock-agentcore:InvokeGateway", GATEWAY_ARN)])
      .role("stranger", []);
  const ping = async (url, send) => outcome(await post(url, "ping", {}, { send }));

  it("lets in the developer and a granted role, but no other role", async () => {
    const { url, credentialsFor, events } = await start(stack());
    for (const credentials of [DEVELOPER_CREDENTIALS, credentialsFor(roleArn("agent"))]) {
      assert.equal((await listTools(await connect(url, { credentials }))).length, 1);
    }
    const refused = await ping(url, signingFetch(credentialsFor(roleArn("stranger"))));
    assert.deepEqual(refused, [403, -32002, "Authorization error - Insufficient permissions"]);
    assert.match(events[0].reason, /role\/stranger is not allowed bedrock-agentcore:InvokeGateway/);
  });

  it("refuses no signature, unknown keys, a wrong secret, token or region", async () => {
    const { url, credentialsFor } = await start(stack());
    const agent = credentialsFor(roleArn("agent"));
    const changed = [{ accessKeyId: "X" }, { secretAccessKey: "x" }, { sessionToken: undefined }];
    for (const send of [
      fetch,
      signingFetch(agent, "eu-west-1"),
      ...changed.map((change) => signingFetch({ ...agent, ...change })),
    ]) {
      assert.deepEqual(await ping(url, send), INVALID);
    }
  });

  it("refuses a body changed after signing, and an old signature", async () => {
    const { url } = await start(stack());
    const send = (options, change) =>
      signingFetch(DEVELOPER_CREDENTIALS, undefined, {
        ...options,
        send: (to, init) => fetch(to, { ...init, ...change }),
      });
    assert.deepEqual(await ping(url, send()), ACCEPTED);
    assert.deepEqual(await ping(url, send({}, { body: '{"jsonrpc":"2.0","id":8,"method":"ping"}' })), INVALID);
    assert.deepEqual(await ping(url, send({ signingDate: new Date(Date.now() - 3_600_000) })), INVALID);
  });

  it("asks only for a valid signature with AUTHENTICATE_ONLY, and for nothing when lifted", async () => {
    const { url, credentialsFor } = await start(stack("AUTHENTICATE_ONLY"));
    assert.deepEqual(await ping(url, signingFetch(credentialsFor(roleArn("stranger")))), ACCEPTED);
    assert.deepEqual(await ping(url), INVALID);
    assert.deepEqual(await ping((await start(stack(), { auth: false })).url), ACCEPTED);
  });
});

describe("the local JWT authorizer", () => {
  const start = servingEachTest();
  const INVALID = [401, -32001, "Invalid Bearer token"];
  const FORBIDDEN = [
    403,
    -32002,
    "insufficient_scope - The request requires higher privileges than provided by the access token.",
  ];
  const GOOD = { aud: ["shop", "x"], client_id: "web", scope: "openid read", tier: "gold", groups: ["staff", "eu"] };
  let provider, issuer, keys;

  before(async () => {
    keys = await generateKeyPair("ES256");
    const documents = { "/keys": { keys: [await exportJWK(keys.publicKey)] } };
    provider = http.createServer((request, response) => response.end(JSON.stringify(documents[request.url] ?? {})));
    await once(provider.listen(0, "127.0.0.1"), "listening");
    issuer = `http://127.0.0.1:${provider.address().port}`;
    documents["/.well-known/openid-configuration"] = { issuer, jwks_uri: `${issuer}/keys` };
  });
  after(() => provider.close());

  const claimRule = (inboundTokenClaimName, claimMatchOperator, claimMatchValue) => ({
    inboundTokenClaimName,
    authorizingClaimMatchValue: { claimMatchOperator, claimMatchValue },
  });
  const serveGateway = (base = issuer) => {
    const customJwtAuthorizer = {
      discoveryUrl: `${base}/.well-known/openid-configuration`,
      allowedAudiences: ["shop"],
      allowedClients: ["web", "app"],
      allowedScopes: ["read", "write"],
      customClaims: [
        claimRule("tier", "EQUALS", { matchValueString: "gold" }),
        claimRule("groups", "CONTAINS", { matchValueString: "staff" }),
        claimRule("groups", "CONTAINS_ANY", { matchValueStringLists: ["eu", "us"] }),
      ],
    };
    return start(
      new Stack()
        .gateway({ authorizerType: "CUSTOM_JWT", authorizerConfiguration: { customJwtAuthorizer } })
        .target("one"),
    );
  };
  const sign = (claims, key = keys.privateKey) =>
    new SignJWT({ iss: issuer, ...GOOD, ...claims }).setProtectedHeader({ alg: "ES256" }).sign(key);
  const ping = (url, token) => post(url, "ping", {}, { headers: { authorization: `Bearer ${token}` } });

  it("lets in a token that passes every rule", async () => {
    assert.equal((await listTools(await connect((await serveGateway()).url, { token: await sign() }))).length, 1);
  });

  for (const claims of [
    { aud: "x" },
    { client_id: "cli" },
    { scope: "reader" },
    { tier: ["gold"] },
    { groups: ["eu"] },
    { groups: ["staff"] },
    { exp: 1 },
  ]) {
    it(`forbids ${JSON.stringify(claims)}`, async () => {
      const reply = await ping((await serveGateway()).url, await sign(claims));
      assert.deepEqual(outcome(reply), FORBIDDEN);
      assert.match(reply.headers.get("www-authenticate"), /^Bearer error="insufficient_scope"/);
    });
  }

  it("refuses garbage, an unsigned token, another key and another issuer", async () => {
    const { url } = await serveGateway();
    const { privateKey } = await generateKeyPair("ES256");
    for (const token of [
      "x",
      new UnsecuredJWT({ iss: issuer, ...GOOD }).encode(),
      await sign({}, privateKey),
      await sign({ iss: "other" }),
    ]) {
      assert.deepEqual(outcome(await ping(url, token)), INVALID);
    }
  });

  it("refuses everyone, and says why, when discovery fails", async () => {
    const { url, events } = await serveGateway(`${issuer}/wrong`);
    assert.deepEqual(outcome(await ping(url, await sign())), INVALID);
    assert.match(events[0].reason, /wrong\/.well-known\/openid-configuration could not be read/);
  });

  it("tells a client without a token where to get one", async () => {
    const { url } = await serveGateway();
    const reply = await post(url, "ping");
    assert.deepEqual(outcome(reply), [401, -32001, "Missing Bearer token"]);
    const [, metadataUrl] = /^Bearer resource_metadata="(.+)", scope="read write"$/.exec(
      reply.headers.get("www-authenticate"),
    );
    assert.deepEqual(await (await fetch(metadataUrl)).json(), {
      resource: url,
      authorization_servers: [issuer],
      scopes_supported: ["read", "write"],
    });
  });
});
