import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { action, namesFor, treeWith } from "../governance/support.mjs";
import { findingsIn, withPack } from "../policy/engine.mjs";
import { engineProject, exampleProject } from "../support/engine.mjs";
import { startIssuer } from "../support/issuer.mjs";
import { callTool, connect } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import { CODE, DISCOVERY_URL, tool } from "../support/trees.mjs";
import { upstreamsEachTest } from "../support/upstreams.mjs";

describe("examples/support-desk under the engine", () => {
  const start = servingEachTest();
  const upstream = upstreamsEachTest();
  let issuer, project;
  before(async () => {
    issuer = await startIssuer("support-desk");
    project = await exampleProject("examples/support-desk");
    const tree = fs.readFileSync(path.join(project.folder, "ai.yml"), "utf8");
    project.write({ "ai.yml": tree.replace(DISCOVERY_URL, issuer.discoveryUrl) });
    await project.up();
  });
  after(() => issuer.close());
  const serveIt = async () => {
    const url = (await start(await project.cloud())).gatewayUrl("desk");
    return async (claims) => connect(url, { token: await issuer.tokenFor(claims) });
  };
  const refund = (client, amount) => callTool(client, "refunds___refund", { orderId: "A1", amount });

  it("changes nothing on a second up", async () => assert.deepEqual(await project.up(), {}));

  it("hides and refuses what a caller may not call", async () => {
    const requests = await upstream("https://tickets.example.com");
    const as = await serveIt();
    const contractor = await as({ role: "support", employment: "contractor" });
    assert.deepEqual(await namesFor(contractor), ["tickets___getTicket"]);
    assert.deepEqual(await namesFor(await as({ role: "guest" })), []);
    await assert.rejects(refund(contractor, 1), /Tool Execution Denied/);
    await assert.rejects(callTool(contractor, "tickets___closeTicket", { id: "7" }), /Tool Execution Denied/);
    await callTool(contractor, "tickets___getTicket", { id: "7" });
    assert.deepEqual(
      requests.map(({ method, headers }) => [method, headers["x-api-key"]]),
      [["GET", "replace-with-your-key"]],
    );
  });

  it("limits a refund's amount, redacts its result, and limits each caller's rate", async () => {
    const as = await serveIt();
    const supervisor = await as({ role: "supervisor" });
    assert.deepEqual(await refund(supervisor, 500), { orderId: "A1", refunded: 500, card: "**** 4242" });
    await assert.rejects(refund(supervisor, 500.01), /Tool Execution Denied/);
    const burst = await Promise.allSettled(Array.from({ length: 6 }, () => refund(supervisor, 1)));
    assert.match(burst.find(({ reason }) => reason).reason.message, /Rate limit exceeded/);
    assert.equal((await refund(await as({ role: "supervisor", sub: "user-2" }), 1)).refunded, 1);
  });

  const edit = (from, to) =>
    project.write({ "ai.yml": fs.readFileSync(path.join(project.folder, "ai.yml"), "utf8").replace(from, to) });

  it("replaces the engine and its three policies for a new key", async () => {
    edit("alias/support-desk", "alias/other");
    assert.equal((await project.up()).replace, 4);
  });

  it("keeps its rules when the gateway is replaced", async () => {
    edit("      policies:", "      protocol: { searchType: SEMANTIC }\n      policies:");
    await project.up();
    const names = await namesFor(await (await serveIt())({ role: "support", employment: "contractor" }));
    assert.deepEqual(names, ["x_amz_bedrock_agentcore_search", "tickets___getTicket"]);
  });

  it("is destroyed", async () => {
    await project.destroy();
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});

const programOf = (tree, options = "{}") => `
  const { Provider } = require("@pulumi/aws/provider");
  new (require("pulumi-agentcore").Ai)("shop", ${JSON.stringify(tree)}, ${options});`;

describe("governance under the engine", () => {
  it("swaps a forbidden tool for another, with no permit ever in force for either without its forbid", async () => {
    const forbidding = (key) => {
      const policies = [
        "permit(principal, action, resource);",
        `forbid(principal, action == ${action(`${key}___say`)}, resource);`,
      ];
      return { "index.js": programOf(treeWith({ policies }, { tools: { [key]: tool() } })) };
    };
    const project = await engineProject({ ...CODE, ...forbidding("old") });
    await project.up();
    project.write(forbidding("new"));
    const { stdout } = await project.succeed("up", "--yes", "--skip-preview");
    const steps = [...stdout.matchAll(/\.(policy\.[a-z]+|tool\.\w+)\S* (creat|delet|updat)ed/g)].map(
      ([, name, verb]) => `${verb}e ${name}`,
    );
    assert.deepEqual(
      steps.filter((step) => !step.startsWith("update tool")),
      [
        "create tool.new",
        "create policy.forbid",
        "create policy.permit",
        "delete policy.permit",
        "delete policy.forbid",
        "delete tool.old",
      ],
    );
  });

  it("grants an agent as a tool, logs and traces with documents that a first preview knows", async () => {
    const telemetry = { logs: { retentionInDays: 7, kmsKey: "alias/logs" }, tracing: true };
    const agents = { expert: { protocol: "MCP", ...telemetry }, front: { gateway: "default", memory: telemetry } };
    const settings = { policies: [{ allow: "expert", agents: "front" }], ...telemetry };
    const tree = treeWith(settings, { agents, tools: { expert: { agent: "expert" } } });
    const project = await engineProject({ ...CODE, "index.js": programOf(tree) });
    const findings = findingsIn(await project.succeed("preview", ...withPack()));
    // The agent's URL holds an id that AWS picks.
    assert.deepEqual(
      findings.filter(({ undecided }) => undecided).map(({ rule }) => rule),
      ["credentialed-endpoint-https"],
    );
    await project.up();
    assert.deepEqual(await project.up(), {});
  });

  it("says what to set when aws-native is in another region, and deploys once it is set", async () => {
    const tree = treeWith({ rateLimits: [{ tool: "*", requests: 1 }] });
    const options = '{ providers: [new Provider("ireland", { region: "eu-west-1" })] }';
    const project = await engineProject({ ...CODE, "index.js": programOf(tree, options) });
    const { status, output } = await project.local("preview");
    assert.notEqual(status, 0);
    assert.match(output, /gateways\.default\.rateLimits.*pulumi config set aws-native:region eu-west-1/);
    assert.doesNotMatch(output, /^\s+at /m);
    await project.succeed("config", "set", "aws-native:region", "eu-west-1");
    await project.up();
  });
});
