import assert from "node:assert/strict";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { Agent, Ai, Gateway, InvalidTreeError } from "pulumi-agentcore";
import { canAssume, isAllowed } from "../../dist/local/iam/index.js";
import { deploy, valueOf } from "../support/deploy.mjs";
import { DISCOVERY_URL, ECHO, SCHEMA, lambdaArn, tool } from "../support/trees.mjs";

const functions = { echo: ECHO };
const SERVICE = "bedrock-agentcore.amazonaws.com";
const KEY = "arn:aws:kms:us-east-1:123456789012:key/11111111-2222-3333-4444-555555555555";
const ROLE = "arn:aws:iam::123456789012:role/existing";
const BOUNDARY = "arn:aws:iam::123456789012:policy/boundary";

describe("gateways", () => {
  it("serves every tool to every agent from a default gateway", async () => {
    const stack = await deploy({
      functions,
      tools: { a: tool(), b: tool() },
      agents: { bot: { environment: { A: "1" } } },
    });
    const gateway = stack.one("AgentcoreGateway");
    const runtime = stack.one("AgentcoreAgentRuntime");
    assert.equal(gateway.authorizerType, "AWS_IAM");
    assert.equal(await valueOf(stack.result.gateways.default.url), gateway.gatewayUrl);
    assert.deepEqual(
      stack.all("AgentcoreGatewayTarget").map(({ name }) => name),
      ["a", "b"],
    );
    assert.deepEqual(runtime.environmentVariables, { A: "1", BEDROCK_AGENTCORE_GATEWAY_URL: gateway.gatewayUrl });
    assert.equal(stack.one("Permission").principal, gateway.roleArn);
  });

  it("keeps gateways with similar keys apart, each with only its own grants", async () => {
    const stack = await deploy({
      functions: { open: ECHO, secret: ECHO },
      tools: { open: tool("open"), secret: tool("secret") },
      gateways: { "my-gw": { authorizer: "NONE", tools: ["open"] }, myGw: { tools: ["secret"] }, my_gw: {} },
      agents: { bot: { gateway: "myGw" }, Bot: { gateway: "my-gw" } },
    });
    const [open, secret] = ["my-gw", "myGw"].map((key) => stack.one("AgentcoreGateway", `shop.gateway.${key}`));
    const bot = stack.one("AgentcoreAgentRuntime", "shop.agent.bot");
    assert.deepEqual([open.authorizerType, secret.authorizerType], ["NONE", "AWS_IAM"]);
    assert.deepEqual(stack.granted("shop.gateway.my-gw", "lambda:InvokeFunction"), [
      stack.one("Function", "shop.function.open").arn,
    ]);
    assert.deepEqual(stack.all("RolePolicy", "shop.gateway.my_gw"), []);
    assert.ok(canAssume(stack.store, secret.roleArn, SERVICE, secret.gatewayArn));
    assert.ok(!canAssume(stack.store, secret.roleArn, SERVICE, open.gatewayArn));
    assert.ok(isAllowed(stack.store, bot.roleArn, "bedrock-agentcore:InvokeGateway", secret.gatewayArn));
    assert.ok(!isAllowed(stack.store, bot.roleArn, "bedrock-agentcore:InvokeGateway", open.gatewayArn));
  });

  it("shares no name between two stacks, however long the keys", async () => {
    const key = "k".repeat(100);
    const tree = {
      functions: { [key]: ECHO },
      tools: { a: tool(key) },
      gateways: { [key]: { tools: ["a"] } },
      agents: { [key]: { gateway: key } },
    };
    const names = [];
    for (const stack of ["production-europe-1", "production-europe-2"]) {
      const deployed = await deploy(tree, { stack });
      for (const type of ["Role", "Function", "AgentcoreGateway", "AgentcoreAgentRuntime", "Bucket"]) {
        names.push(
          ...deployed.all(type).map((state) => `${type} ${state.name ?? state.agentRuntimeName ?? state.bucket}`),
        );
      }
    }
    assert.equal(new Set(names).size, 14);
  });

  it("sends JWT rules in AWS's spelling", async () => {
    const authorizingClaimMatchValue = {
      claimMatchOperator: "contains_any",
      claimMatchValue: { matchValueStringList: ["a", "b"] },
    };
    const customClaims = [
      { inboundTokenClaimName: "groups", inboundTokenClaimValueType: "string_array", authorizingClaimMatchValue },
    ];
    const jwt = {
      discoveryUrl: DISCOVERY_URL,
      allowedAudience: "api",
      allowedClients: pulumi.output(["app"]),
      customClaims,
    };
    const stack = await deploy({ gateways: { main: { authorizer: { type: "custom_jwt", jwt } } } });
    assert.deepEqual(stack.one("AgentcoreGateway").authorizerConfiguration.customJwtAuthorizer, {
      discoveryUrl: DISCOVERY_URL,
      allowedAudiences: ["api"],
      allowedClients: ["app"],
      customClaims: [
        {
          inboundTokenClaimName: "groups",
          inboundTokenClaimValueType: "STRING_ARRAY",
          authorizingClaimMatchValue: {
            claimMatchOperator: "CONTAINS_ANY",
            claimMatchValue: { matchValueStringLists: ["a", "b"] },
          },
        },
      ],
    });
  });

  it("splits the grants of 100 long ARNs within IAM's limits", async () => {
    const arns = Array.from({ length: 100 }, (_, index) =>
      lambdaArn(`${String(index).padStart(64, "f")}:${"q".repeat(58)}`),
    );
    const stack = await deploy({
      tools: Object.fromEntries(arns.map((arn, index) => [`t${index}`, tool(index % 2 ? arn : pulumi.output(arn))])),
    });
    assert.equal(arns[0].length, 170);
    assert.deepEqual(stack.granted("shop.gateway.default", "lambda:InvokeFunction").sort(), arns.toSorted());
    assert.ok(stack.all("RolePolicy").reduce((size, { policy }) => size + policy.length, 0) <= 10240);
    assert.ok(stack.all("Policy").length > 0 && stack.all("Policy").every(({ policy }) => policy.length <= 6144));
    assert.equal(stack.all("Permission").length, 100);
  });

  it("tells the owner of a function in another account which permission to add", async () => {
    const arn = lambdaArn("theirs", "210987654321");
    const stack = await deploy({ tools: { a: tool(arn) } });
    assert.deepEqual(stack.all("Permission"), []);
    assert.deepEqual(stack.granted("shop.gateway.default", "lambda:InvokeFunction"), [arn]);
    assert.ok(
      stack.warnings
        .join()
        .includes(
          `add-permission --function-name '${arn}' --action lambda:InvokeFunction --principal '${stack.one("Role").arn}'`,
        ),
    );
  });

  it("links a key by ARN or alias, and grants that key alone", async () => {
    const stack = await deploy({ kmsKey: KEY, gateways: { shared: {}, own: { kmsKey: "alias/own" } } });
    const { kmsKeyArn } = stack.one("AgentcoreGateway", "shop.gateway.own");
    assert.match(kmsKeyArn, /^arn:aws:kms:us-east-1:123456789012:key\//);
    assert.deepEqual(stack.granted("shop.gateway.own", "kms:Decrypt"), [kmsKeyArn]);
    assert.equal(stack.one("AgentcoreGateway", "shop.gateway.shared").kmsKeyArn, KEY);
    assert.deepEqual(stack.granted("shop.gateway.shared", "kms:Decrypt"), [KEY]);
  });

  it("uses an existing role as it is, and extends a created one", async () => {
    const statements = [
      { Effect: "allow", Action: "s3:GetObject", Resource: [pulumi.output("arn:aws:s3:::a/*"), "arn:aws:s3:::b/*"] },
    ];
    const role = {
      name: "mine",
      statements,
      managedPolicies: "arn:aws:iam::aws:policy/ReadOnlyAccess",
      tags: { own: "1" },
    };
    const stack = await deploy({
      tags: { team: "a" },
      permissionsBoundary: BOUNDARY,
      gateways: { old: { role: ROLE }, late: { role: pulumi.output(ROLE) }, extended: { role } },
    });
    const { name, tags, permissionsBoundary } = stack.one("Role");
    assert.deepEqual(
      { name, tags, permissionsBoundary },
      { name: "mine", tags: { team: "a", own: "1" }, permissionsBoundary: BOUNDARY },
    );
    assert.deepEqual(stack.granted("shop.gateway.extended", "s3:GetObject").sort(), [
      "arn:aws:s3:::a/*",
      "arn:aws:s3:::b/*",
    ]);
    assert.equal(stack.one("RolePolicyAttachment").policyArn, role.managedPolicies);
    assert.equal(stack.one("AgentcoreGateway", "shop.gateway.late").roleArn, ROLE);
  });

  it("works in another partition", async () => {
    const stack = await deploy({ functions, tools: { a: tool() }, agents: { bot: {} } }, { region: "cn-north-1" });
    assert.doesNotMatch(JSON.stringify(stack.plan), /arn:aws:/);
    assert.match(
      await valueOf(stack.result.agents.bot.url),
      /^https:\/\/bedrock-agentcore\.cn-north-1\.amazonaws\.com\.cn\/runtimes\/arn%3Aaws-cn%3A/,
    );
  });

  it("sends a schema in the provider's form, and one too deep for it through S3", async () => {
    const nest = (depth) => (depth ? { type: "object", properties: { a: nest(depth - 1) } } : { type: "string" });
    const deep = [{ name: "deep", description: "Deep.", inputSchema: nest(3) }];
    const flat = [{ ...SCHEMA[0], description: pulumi.output("Late."), outputSchema: { type: "object" } }];
    const stack = await deploy({
      functions,
      tools: { deep: { function: "echo", toolSchema: deep }, flat: { function: "echo", toolSchema: flat } },
    });
    const schemaOf = (name) =>
      stack.one("AgentcoreGatewayTarget", `shop.gateway.default.tool.${name}`).targetConfiguration.mcp.lambda
        .toolSchema;
    const { bucket, key, content } = stack.one("BucketObjectv2");
    assert.deepEqual(schemaOf("flat").inlinePayloads, [
      {
        name: "say",
        description: "Late.",
        inputSchema: { type: "object", properties: [{ name: "text", type: "string", required: true }] },
        outputSchema: { type: "object" },
      },
    ]);
    assert.equal(schemaOf("deep").s3.uri, `s3://${bucket}/${key}`);
    assert.deepEqual(JSON.parse(content), deep);
    assert.deepEqual(stack.granted("shop.gateway.default", "s3:GetObject"), [
      `arn:aws:s3:::${bucket}/${key.split("/")[0]}/*`,
    ]);
  });

  it("stands alone, and so does an agent", async () => {
    const stack = await deploy(() => {
      const { url, arn } = new Gateway("api", { functions, tools: { a: tool() } });
      return new Agent("bot", { gateway: { url, arn } });
    });
    const gateway = stack.one("AgentcoreGateway", "api");
    assert.equal(stack.one("AgentcoreGatewayTarget").gatewayIdentifier, gateway.gatewayId);
    assert.equal(
      stack.one("AgentcoreAgentRuntime").environmentVariables.BEDROCK_AGENTCORE_GATEWAY_URL,
      gateway.gatewayUrl,
    );
    assert.deepEqual(stack.granted("bot", "bedrock-agentcore:InvokeGateway"), [gateway.gatewayArn]);
  });

  it("registers nothing for a bad tree", async () => {
    const stack = await deploy(() =>
      assert.throws(() => new Ai("shop", { functions, tools: { a: tool("nope") } }), InvalidTreeError),
    );
    assert.deepEqual(stack.plan, []);
  });
});
