import assert from "node:assert/strict";
import { describe, it } from "mocha";
import fc from "fast-check";
import { canAssume, isAllowed } from "../../dist/local/iam/index.js";
import { allow, GATEWAY_ARN, roleArn, Stack } from "../support/served-stack.mjs";

const OBJECT = "arn:aws:s3:::bucket/a.json";
const may = ({ store }, action = "s3:GetObject", resource = OBJECT, context) =>
  isAllowed(store, roleArn("app"), action, resource, context);
const withStatements = (...statements) => new Stack().role("app", statements);
const withPolicy = (stack, name, Statement) =>
  stack.put("aws:iam/policy:Policy", name, { arn: `arn:aws:iam::123456789012:policy/${name}`, policy: { Statement } });

describe("local IAM", () => {
  it("allows only what a statement names, ignoring the case of actions but not of resources", () => {
    const stack = withStatements(allow("S3:get*", "arn:aws:s3:::bucket/?.json"));
    assert.equal(may(stack), true);
    assert.equal(may(stack, "s3:PutObject"), false);
    for (const key of ["ab.json", "aXjson", "a.JSON"])
      assert.equal(may(stack, undefined, `arn:aws:s3:::bucket/${key}`), false);
  });

  it("matches wildcards as their definition says", () => {
    const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const byDefinition = (pattern, value) => {
      if (!pattern) return !value;
      if (pattern[0] === "*")
        return byDefinition(pattern.slice(1), value) || (!!value && byDefinition(pattern, value.slice(1)));
      return !!value && ["?", value[0]].includes(pattern[0]) && byDefinition(pattern.slice(1), value.slice(1));
    };
    const agrees = (pattern, value) =>
      may(withStatements(allow("*", pattern)), "s3:GetObject", value) === byDefinition(pattern, value);
    fc.assert(fc.property(text("1", ".", "(", "*", "?"), text("1", ".", "("), agrees), { seed: 1, numRuns: 2000 });
    assert.equal(may(withStatements(allow("*", `${"*a".repeat(40)}b`)), undefined, "a".repeat(500)), false);
  });

  it("lets a deny win, and reads NotAction and NotResource", () => {
    const stack = withStatements(
      { Effect: "Allow", NotAction: "iam:*", Resource: "*" },
      { Effect: "Deny", Action: "s3:*", NotResource: OBJECT },
    );
    assert.equal(may(stack), true);
    assert.equal(may(stack, "iam:PassRole"), false);
    assert.equal(may(stack, "s3:GetObject", "arn:aws:s3:::bucket/b"), false);
  });

  it("reads inline, managed and attached policies, and sees them go", () => {
    const policyArn = "arn:aws:iam::123456789012:policy/read";
    const role = (state) => withPolicy(new Stack(), "read", allow("s3:GetObject", "*")).role("app", [], state);
    assert.equal(may(role({ managedPolicyArns: [policyArn] })), true);
    assert.equal(may(role({ inlinePolicies: [{ policy: JSON.stringify({ Statement: allow("*", "*") }) }] })), true);
    const attachment = "aws:iam/rolePolicyAttachment:RolePolicyAttachment";
    const stack = role().put(attachment, "read", { role: "app", policyArn });
    assert.equal(may(stack), true);
    stack.store.remove(attachment, "read");
    assert.equal(may(stack), false);
  });

  it("keeps a role within its permissions boundary", () => {
    const stack = withPolicy(new Stack(), "edge", allow("s3:Get*", "*"));
    stack.role("app", [allow("*", "*")], { permissionsBoundary: "arn:aws:iam::123456789012:policy/edge" });
    assert.deepEqual([may(stack), may(stack, "s3:PutObject")], [true, false]);
  });

  it("allows where it cannot see the role or a policy, but knows Lambda's basic policy", () => {
    const managed = (name) => new Stack().role("app", [], { managedPolicyArns: [`arn:aws:iam::aws:policy/${name}`] });
    assert.equal(may(new Stack()), true);
    assert.equal(may(managed("AmazonS3ReadOnlyAccess")), true);
    assert.equal(may(managed("service-role/AWSLambdaBasicExecutionRole")), false);
  });

  for (const [operator, expected, actual, result] of [
    ["StringEquals", ["a", "b"], "b", true],
    ["StringEquals", "a", "A", false],
    ["StringEquals", "a", undefined, false],
    ["StringEqualsIfExists", "a", undefined, true],
    ["StringNotEquals", ["a", "b"], "b", false],
    ["StringNotEquals", "a", undefined, true],
    ["StringNotEqualsIgnoreCase", "a", "A", false],
    ["StringLike", "a*", "abc", true],
    ["ArnNotLike", "arn:*", "arn:aws", false],
    ["Bool", true, "false", false],
    ["NumericLessThan", 10, "9", true],
    ["Null", "true", "a", false],
    ["ForAllValues:StringEquals", ["a", "b"], ["a", "c"], false],
    ["ForAllValues:StringEquals", "a", undefined, true],
    ["ForAnyValue:StringEquals", ["a", "b"], ["a", "c"], true],
  ]) {
    it(`finds ${operator} ${expected} ${result} for ${actual}`, () => {
      const stack = withStatements(allow("*", "*", { Condition: { [operator]: { "app:Key": expected } } }));
      assert.equal(may(stack, undefined, undefined, { "app:key": actual }), result);
    });
  }

  it("lets only the trusted service assume a role, for the trusted resource", () => {
    const service = "bedrock-agentcore.amazonaws.com";
    const Condition = {
      StringEquals: { "aws:SourceAccount": "123456789012" },
      ArnLike: { "aws:SourceArn": "arn:aws:bedrock-agentcore:us-east-1:*:gateway/shop-??????????" },
    };
    const Statement = { Effect: "Allow", Action: "sts:AssumeRole", Principal: { Service: [service] }, Condition };
    const { store } = new Stack().role("app", [], { assumeRolePolicy: JSON.stringify({ Statement }) });
    const assumes = (who, source) => canAssume(store, roleArn("app"), who, source);
    assert.equal(assumes(service, GATEWAY_ARN), true);
    assert.equal(assumes("lambda.amazonaws.com", GATEWAY_ARN), false);
    assert.equal(assumes(service, GATEWAY_ARN.replace("shop", "shop-other")), false);
    assert.equal(assumes(service, GATEWAY_ARN.replace("123", "999")), false);
  });
});
