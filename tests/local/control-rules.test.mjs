import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { beforeEach, describe, it } from "mocha";
import { faultsFromEnvironment } from "../../dist/local/faults.js";
import { TYPES } from "../../dist/local/resources/types.js";
import { ARCHIVE, SIGNATURE } from "../../dist/local/values/wire.js";
import { allow, handDrivenCloud, lambdaTarget, OUTSIDE_FUNCTION, policy, trust } from "../support/declarations.mjs";
import { folderWith } from "../support/folders.mjs";

const archive = (file) => ({ [SIGNATURE]: ARCHIVE, path: file });
const longArns = (count) => Array.from({ length: count }, (_, index) => `${OUTSIDE_FUNCTION}${"x".repeat(40)}${index}`);

describe("the local cloud's rules", () => {
  let folder, cloud, create, update, remove, role, grant, gateway;
  beforeEach(() => {
    folder = folderWith({ "code.zip": "zipped" });
    ({ cloud, create, update, remove, role, grant, gateway } = handDrivenCloud({ programDirectory: folder }));
  });
  const lambda = (name, inputs) =>
    create("function", name, {
      name,
      role: role(name, "lambda").arn,
      runtime: "nodejs22.x",
      handler: "index.handler",
      code: archive("code.zip"),
      ...inputs,
    });

  it("holds IAM's size limits", () => {
    const owner = role("owner");
    grant(owner, "lambda:InvokeFunction", longArns(60));
    assert.throws(() => grant(owner, "lambda:InvokeFunction", longArns(60)), /Maximum policy size of 10240/);
    assert.throws(() => create("managedPolicy", "big", { policy: allow("s3:*", longArns(70)) }), /PolicySize: 6144/);
    const wordy = trust("lambda", { ArnLike: { "aws:SourceArn": longArns(25) } });
    assert.throws(() => create("role", "wordy", { assumeRolePolicy: wordy }), /ACLSizePerRole/);
    const attach = (index) => {
      const policyArn = create("managedPolicy", `p${index}`, { policy: allow("s3:*", "*") }).arn;
      create("attachment", `a${index}`, { role: "owner", policyArn });
    };
    for (let index = 0; index < 10; index++) attach(index);
    assert.throws(() => attach(10), /PoliciesPerRole: 10/);
  });

  it("refuses malformed policies", () => {
    const owner = role("owner");
    assert.throws(() => grant(owner, "s3:GetObject", []), /must contain resources/);
    assert.throws(() => grant(owner, "s3:GetObject", "undefined/*"), /ARN format/);
    assert.throws(() => create("rolePolicy", "empty", { role: "owner", policy: policy() }), /Syntax errors/);
    assert.throws(() => grant({ name: "nobody" }, "s3:GetObject", "*"), /NoSuchEntity/);
  });

  it("takes an outside principal on trust, but not one that it deleted", () => {
    const { arn } = lambda("pricing");
    const permit = (principal) =>
      create("permission", "p", { function: arn, action: "lambda:InvokeFunction", principal });
    permit("arn:aws:iam::123456789012:role/outside");
    const caller = role("caller");
    remove("role", caller.id);
    assert.throws(() => permit(caller.arn), /principal was invalid/);
    permit(role("caller").arn);
  });

  it("holds Lambda's limits", () => {
    assert.throws(() => lambda("a", { environment: { variables: { BIG: "x".repeat(4096) } } }), /4KB limit/);
    assert.throws(() => lambda("b", { environment: { variables: { AWS_REGION: "x" } } }), /reserved keys: AWS_REGION/);
    assert.throws(() => lambda("c", { role: role("other").arn }), /cannot be assumed by Lambda/);
    const { arn } = lambda("d");
    const permit = () => create("permission", "p", { function: arn, action: "lambda:InvokeFunction", principal: "*" });
    assert.throws(() => Array.from({ length: 200 }, permit), /PolicyLengthExceededException/);
    fs.truncateSync(path.join(folder, "code.zip"), 51 * 1024 * 1024);
    assert.throws(() => lambda("e"), /RequestEntityTooLargeException/);
  });

  it("deploys a function's code from S3", () => {
    const { id: s3Bucket } = create("bucket", "Code");
    assert.throws(() => lambda("early", { code: undefined, s3Bucket, s3Key: "a.zip" }), /NoSuchKey/);
    create("object", "zip", { bucket: s3Bucket, key: "a.zip", source: archive("code.zip") });
    const { code } = lambda("late", { code: undefined, s3Bucket, s3Key: "a.zip" });
    assert.deepEqual(code, { file: path.join(folder, "code.zip") });
    assert.throws(() => remove("bucket", s3Bucket), /BucketNotEmpty/);
  });

  it("keeps names unique within a region, and derives the partition from the region", () => {
    const logs = (region) => create("logGroup", "logs", { name: "/shop" }, region);
    logs("us-east-1");
    assert.throws(() => logs("us-east-1"), /already exists/);
    assert.equal(logs("cn-north-1").arn, "arn:aws-cn:logs:cn-north-1:123456789012:log-group:/shop");
    assert.equal(cloud.store.ofType(TYPES.logGroup).length, 2);
  });

  it("gives a gateway the same URL in every fresh cloud, and a new one when it is made again", () => {
    const { id, gatewayUrl, roleArn } = gateway("Shop");
    assert.match(gatewayUrl, /^http:\/\/127\.0\.0\.1:7878\/gateways\/shop-[0-9a-z]{10}\/mcp$/);
    assert.equal(handDrivenCloud().gateway("Shop").gatewayUrl, gatewayUrl);
    remove("gateway", id);
    assert.notEqual(
      create("gateway", "Shop", { name: "Shop", roleArn, authorizerType: "NONE" }).gatewayUrl,
      gatewayUrl,
    );
  });

  it("wants a gateway's key granted first, and its targets deleted first", () => {
    const inputs = { roleArn: role("keyed").arn, authorizerType: "AWS_IAM", kmsKeyArn: create("key", "key").arn };
    assert.throws(() => create("gateway", "keyed", inputs), /not authorized to perform: kms:DescribeKey/);
    grant({ name: "keyed" }, ["kms:*", "lambda:InvokeFunction"], [inputs.kmsKeyArn, OUTSIDE_FUNCTION]);
    const { id } = create("gateway", "keyed", inputs);
    const target = create("target", "ping", lambdaTarget(id));
    assert.throws(() => remove("gateway", id), /has targets/);
    remove("target", target.id);
    remove("gateway", id);
    assert.deepEqual(cloud.store.ofType(TYPES.gateway), []);
  });

  it("makes a dry run of a Lambda target with the role's real policies and trust", () => {
    const bare = create("gateway", "bare", { roleArn: role("bare").arn, authorizerType: "NONE" });
    assert.throws(() => create("target", "ping", lambdaTarget(bare.id)), /execution role lacks permission/);
    const { id } = gateway("shop");
    const elsewhere = { ArnLike: { "aws:SourceArn": "arn:aws:bedrock-agentcore:*:*:gateway/other-*" } };
    update("role", "shop", { assumeRolePolicy: trust("bedrock-agentcore", elsewhere) });
    assert.throws(() => create("target", "ping", lambdaTarget(id)), /not authorized to perform AssumeRole/);
  });

  it("holds a target's name, quota and credential matrix", () => {
    const { id } = gateway("shop");
    const target = (inputs) => create("target", "ping", { ...lambdaTarget(id), ...inputs });
    assert.throws(() => target({ name: "a_b" }), /name must match/);
    assert.throws(() => target({ credentialProviderConfiguration: undefined }), /cannot have no credentials/);
    const targetConfiguration = { mcp: { mcpServer: { endpoint: "https://mcp.example.com" } } };
    assert.throws(() => target({ targetConfiguration }), /cannot have GATEWAY_IAM_ROLE without a service/);
    const apiKey = { providerArn: "arn:aws:bedrock-agentcore:us-east-1:123456789012:token-vault/key" };
    assert.throws(
      () => target({ targetConfiguration, credentialProviderConfiguration: { apiKey } }),
      /cannot be found/,
    );
    apiKey.providerArn = create("apiKeyProvider", "key", { apiKey: "k" }).credentialProviderArn;
    target({ name: "server", targetConfiguration, credentialProviderConfiguration: { apiKey } });
    assert.throws(() => target({ name: "server" }), /ConflictException/);
    for (let count = 1; count < 100; count++) target();
    assert.throws(target, /at most 100 targets/);
  });

  it("takes five keywords in a tool schema, inline or in S3", () => {
    const { id } = gateway("shop");
    const tools = (inputSchema) => [{ name: "ping", description: "Answers", inputSchema }];
    const deep = { name: "b", type: "array", itemsJson: '{"type":"string","enum":["x"]}' };
    const inlinePayloads = tools({ type: "object", properties: [{ name: "a", type: "object", properties: [deep] }] });
    assert.throws(
      () => create("target", "t", lambdaTarget(id, { inlinePayloads })),
      /a\.b\.items has the keyword "enum"/,
    );
    Object.assign(deep, { itemsJson: undefined, items: { type: "string" } });
    assert.throws(() => create("target", "t", lambdaTarget(id, { inlinePayloads })), /a\.b has "items". At this depth/);
    create("object", "o", {
      bucket: "schemas",
      key: "t",
      content: JSON.stringify(tools({ type: ["object", "null"] })),
    });
    const fromS3 = () => create("target", "t", lambdaTarget(id, { s3: { uri: "s3://schemas/t" } }));
    assert.throws(fromS3, /s3:GetObject/);
    grant({ name: "shop" }, "s3:GetObject", "arn:aws:s3:::schemas/t");
    assert.throws(fromS3, /type must be one of/);
  });

  it("refuses the updates that only the service refuses", () => {
    const { id } = gateway("shop");
    const protocolConfiguration = { mcp: { searchType: "SEMANTIC" } };
    assert.throws(() => update("gateway", id, { protocolConfiguration }), /only when a gateway is created/);
    const target = create("target", "ping", lambdaTarget(id));
    assert.throws(() => update("target", target.id, { gatewayIdentifier: gateway("other").id }), /cannot move/);
  });

  it("makes a runtime version for each change but of tags, and leaves endpoints where they are", () => {
    const containerUri = "123456789012.dkr.ecr.us-east-1.amazonaws.com/agent:1";
    const inputs = {
      agentRuntimeName: "agent",
      roleArn: role("agent").arn,
      networkConfiguration: { networkMode: "PUBLIC" },
      agentRuntimeArtifact: { containerConfiguration: { containerUri } },
    };
    assert.throws(() => create("runtime", "agent", inputs), /Access denied while validating ECR URI/);
    grant({ name: "agent" }, "ecr:*", "*");
    const { id } = create("runtime", "agent", inputs);
    const live = create("endpoint", "live", { name: "live", agentRuntimeId: id });
    assert.equal(update("runtime", id, { tags: { team: "shop" } }).agentRuntimeVersion, "1");
    assert.equal(update("runtime", id, { description: "Helps" }).agentRuntimeVersion, "2");
    assert.equal(update("endpoint", live.id, { description: "Live" }).agentRuntimeVersion, "1");
    assert.throws(() => update("endpoint", live.id, { agentRuntimeVersion: "3" }), /no version 3/);
  });

  it("takes each built-in strategy once, and deletes strategies with their memory", () => {
    assert.throws(() => create("memory", "unnamed", { eventExpiryDuration: 7 }), /name must match/);
    const { id } = create("memory", "notes", { name: "notes", eventExpiryDuration: 7 });
    const strategy = (name) => create("strategy", name, { name, memoryId: id, type: "SEMANTIC" });
    strategy("facts");
    assert.throws(() => strategy("more"), /only one strategy of type SEMANTIC/);
    remove("memory", id);
    assert.deepEqual(cloud.store.all(), []);
  });

  it("wants a policy engine granted first, and one rate limit for a list of keys", () => {
    const { policyEngineArn: arn } = create("policyEngine", "rules", { name: "rules" });
    assert.throws(() => gateway("ruled", { policyEngineConfiguration: { arn, mode: "ENFORCE" } }), /GetPolicyEngine/);
    const entries = [{ dimensions: { toolName: "*" }, requests: [{ rate: 1, period: "second" }] }];
    const limit = { gatewayIdentifier: gateway("shop").id, dimensionKeys: ["toolName"], entries };
    create("rateLimit", "first", limit);
    assert.throws(() => create("rateLimit", "second", limit), /ConflictException/);
  });

  it("records any other aws resource, and names what it cannot simulate", () => {
    const { arn } = create("aws:sqs/queue:Queue", "jobs", { name: "jobs" });
    assert.equal(arn, "arn:aws:sqs:us-east-1:123456789012:queue/jobs");
    assert.throws(() => create("random:index/randomId:RandomId", "id"), /cannot simulate the random provider/);
    assert.throws(() => cloud.invoke("aws:ec2/getVpc:getVpc", {}), /function aws:ec2\/getVpc:getVpc.*aws\.kms\.getKey/);
  });

  it("resolves an alias to its key, and an outside alias to the same key every time", () => {
    const key = create("key", "key");
    create("alias", "alias", { name: "alias/shop", targetKeyId: key.id });
    assert.equal(cloud.invoke("aws:kms/getKey:getKey", { keyId: "alias/shop" }).arn, key.arn);
    const outside = cloud.invoke("aws:kms/getAlias:getAlias", { name: "alias/outside" });
    assert.equal(cloud.invoke("aws:kms/getKey:getKey", { keyId: outside.arn }).arn, outside.targetKeyArn);
  });

  it("stages the faults that the environment asks for", () => {
    const faults = faultsFromEnvironment({ AGENTCORE_LOCAL_IAM_REFUSALS: "2", AGENTCORE_LOCAL_FAIL_CREATE: "doomed" });
    ({ create, gateway } = handDrivenCloud({ faults }));
    const inputs = lambdaTarget(gateway("shop").id);
    assert.throws(() => create("target", "ping", inputs), /not authorized to perform AssumeRole on Gateway role/);
    assert.throws(() => create("target", "ping", inputs), /Gateway execution role lacks permission/);
    create("target", "ping", inputs);
    assert.throws(() => create("key", "doomed"), /told to fail the creation of doomed/);
    assert.throws(() => faultsFromEnvironment({ AGENTCORE_LOCAL_IAM_REFUSALS: "yes" }), /whole number/);
  });
});
