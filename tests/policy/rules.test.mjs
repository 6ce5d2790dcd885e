import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { RULES } from "../../dist/policy/rules/index.js";
import { CASES, OPTIONS } from "./cases.mjs";
import { judge } from "./judge.mjs";
import { allow, providerArn, resourcesOf, trust } from "./resources.mjs";

/** Judges a case in both providers' shapes, as a first preview and as an update see it. */
function everyWay(rule, build, assertFindings) {
  for (const provider of ["aws", "aws-native"]) {
    for (const isPreview of [true, false]) {
      const findings = judge(build(resourcesOf(provider, "shop")), { isPreview, options: OPTIONS, rule });
      assertFindings(findings, JSON.stringify({ provider, isPreview, findings }, null, 2));
    }
  }
}

for (const { name, fix } of RULES) {
  describe(`the policy rule ${name}`, () => {
    const { fail, pass } = CASES[name];
    for (const [title, build] of Object.entries(fail)) {
      it(`fails: ${title}`, () =>
        everyWay(name, build, (findings, details) => {
          const faults = findings.filter(({ undecided }) => !undecided);
          assert.equal(faults.length, 1, details);
          const [{ message, resource }] = faults;
          assert.ok(message.includes(`"${resource}"`) && message.endsWith(fix), details);
          // Any value may be a secret, and the pack cannot tell which.
          assert.doesNotMatch(message, /example\.(com|net|org)|\d{12}|crm|orders/, details);
        }));
    }
    for (const [title, build] of Object.entries(pass)) {
      it(`passes: ${title}`, () =>
        everyWay(name, build, (findings, details) => assert.deepEqual(findings, [], details)));
    }
  });
}

describe("the policy pack", () => {
  const r = resourcesOf("aws", "shop");
  const server = { mcpServer: { endpoint: "https://mcp.example.net" } };
  const apiKey = { apiKey: { providerArn: providerArn("apikey") } };
  const outcome = (resources, settings) =>
    judge(resources, settings).map(({ undecided, early }) => (undecided ? "undecided" : early ? "early" : "late"));

  it("lets any issuer and host pass until they are listed, and none pass an empty list", () => {
    const stack = [r.role(), r.gateway(r.jwt()), r.target(server)];
    const options = { "jwt-issuer-allowed": { allowedIssuers: [] }, "endpoint-host-allowed": { allowedHosts: [] } };
    for (const rule of Object.keys(options)) {
      assert.deepEqual(outcome(stack, { rule }), []);
      assert.deepEqual(outcome(stack, { rule, options }), ["early"]);
    }
  });

  it("does not read a listed name that starts with ! as every other name", () => {
    const rule = "gateway-authorizer-required";
    const options = { [rule]: { allowedGateways: ["!staff"] } };
    assert.deepEqual(outcome([r.gateway({ authorizerType: "NONE" })], { rule, options }), ["early"]);
  });

  it("says that it cannot judge an unknown document, and stops it in the update before it is created", () => {
    const policy = r.rolePolicy([allow("kms:Decrypt", "*")]);
    const stack = [r.role(), { ...policy, inputs: { ...policy.inputs, policy: r.unknown(policy.inputs.policy) } }];
    const [doubt, ...others] = judge(stack);
    assert.deepEqual(others, []);
    assert.match(doubt.message, /^Cannot decide for inline policy "shop-inline": policy is not known yet/);
    assert.deepEqual(outcome(stack, { isPreview: false }), ["early"]);
  });

  it("stops a target behind an open gateway before it is created, once the gateway has an id", () => {
    const stack = [r.role(), r.gateway({ authorizerType: "NONE" }), r.target(server, apiKey)];
    const rule = "no-credentials-behind-open-gateway";
    assert.deepEqual(outcome(stack, { rule }), ["late"]);
    assert.deepEqual(outcome(stack, { rule, isPreview: false }), ["early"]);
  });

  it("links a target to its own gateway, not to an open one beside it", () => {
    const open = resourcesOf("aws", "open");
    const stack = [
      open.role(),
      open.gateway({ authorizerType: "NONE" }),
      r.role(),
      r.gateway(),
      r.target(server, apiKey),
    ];
    for (const isPreview of [true, false]) {
      assert.deepEqual(outcome(stack, { rule: "no-credentials-behind-open-gateway", isPreview }), []);
    }
  });

  it("says that it cannot see a gateway or a policy from outside the stack", () => {
    const target = r.target(server, apiKey, { gatewayIdentifier: "elsewhere-0123456789" });
    assert.deepEqual(outcome([target], { rule: "no-credentials-behind-open-gateway" }), ["undecided"]);
    const role = r.role({ managedPolicyArns: ["arn:aws:iam::123456789012:policy/elsewhere"] });
    assert.deepEqual(outcome([role]), ["undecided"]);
  });

  it("does not quote a document that it cannot parse", () => {
    const [{ message, undecided }] = judge([r.target(r.openApi("{hunter2"), apiKey)], {
      rule: "credentialed-endpoint-https",
    });
    assert.ok(undecided);
    assert.match(message, /payload cannot be parsed\.$/);
  });

  it("finds nothing in a stack without AgentCore, even where values are unknown", () => {
    for (const provider of ["aws", "aws-native"]) {
      const it = resourcesOf(provider, "other");
      const role = it.role({ trusted: trust(undefined, "*"), inline: [allow("*", "*")] });
      const hidden = resourcesOf(provider, "hidden").role({ assumeRolePolicy: it.unknown("{}") });
      const stack = [role, hidden, ...it.attachedPolicy([allow("*", "*")]), it.function(), it.permission("*")];
      assert.deepEqual(judge(stack), []);
    }
  });
});
