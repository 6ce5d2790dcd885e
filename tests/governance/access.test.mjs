import assert from "node:assert/strict";
import path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import fc from "fast-check";
import { describe, it } from "mocha";
import { Ai } from "pulumi-agentcore";
import { cedar, statementOf } from "../../dist/tree/access/cedar.js";
import { readAiTree } from "../../dist/tree/index.js";
import { deploy } from "../support/deploy.mjs";
import { folderWith } from "../support/folders.mjs";
import { callTool, connect } from "../support/mcp.mjs";
import { servingEachTest } from "../support/served-stack.mjs";
import { CODE, SCHEMA, assertProblems, read } from "../support/trees.mjs";
import { API, mcpServer, upstreamsEachTest } from "../support/upstreams.mjs";
import { JWT, action, asDeveloper, namesFor, treeWith } from "./support.mjs";

const AT = "gateways.default.policies";
const REFUND = action("pay___refund");
const PERMIT_ALL = "permit(principal, action, resource);";
const REMOTE = { tools: { remote: { mcp: `${API}/mcp` } } };
const refundWhen = (condition, effect = "permit") =>
  `${effect}(principal, action == ${REFUND}, resource) when { ${condition} };`;
const statementsOf = (stack) => stack.all("AgentcorePolicy").map(({ definition }) => definition.cedar.statement);

describe("checking access rules", () => {
  const faults = [
    [
      "a misspelt tool",
      `permit(principal, action == ${action("pay___refnd")}, resource);`,
      /Did you mean "pay___refund"/,
    ],
    ["a misspelt argument", refundWhen('context.input.amout == decimal("1.0")'), /Did you mean "amount"/],
    ["a misspelt argument behind has", refundWhen("context.input has urgnt", "forbid"), /Did you mean "urgent"/],
    [
      "a misspelt inner argument",
      refundWhen('context.input has address && context.input.address.contry == "x"'),
      /country/,
    ],
    ["an optional argument without has", refundWhen("context.input.urgent"), /optional attribute/],
    ["a number compared as an integer", refundWhen("context.input.amount < 5"), /Long.*decimal/],
    ["bad syntax", "permit(principal,\n action resource);", /^line 2 of the text: unexpected token/],
    ["a template", "permit(principal, action, resource == ?resource);", /plain `resource`/],
    ["another gateway", 'permit(principal, action, resource == AgentCore::Gateway::"x");', /plain `resource`/],
    ["a number that would be rounded", refundWhen("1 < 9223372036854775807"), /rounded/],
    ["no policy", "// Later.\n", /holds no policy/],
    ["a missing file", "rules.cedar", /does not exist/],
    ["endless nesting", refundWhen(`${"(".repeat(2000)}true${")".repeat(2000)}`), /too deeply/],
    ["a policy that is too long", refundWhen(`principal.id == "${"x".repeat(10_000)}"`), /AWS takes 10000/],
  ];
  for (const [what, policy, message] of faults) {
    it(`refuses ${what}`, () => assertProblems(read(treeWith({ policies: [policy] })), { [`${AT}[0]`]: message }));
  }

  it("reports every fault of a short form at its own path", () => {
    const limits = { amout: { max: 1 }, count: { max: 1.5 }, note: { min: 1 }, address: { oneOf: "x" }, urgent: {} };
    const policies = [
      { allow: ["refund", "ecko"], agents: ["nobody"], claims: { role: "x" } },
      { allow: "pay", arguments: limits, anyone: true },
    ];
    assertProblems(read(treeWith({ policies })), {
      [`${AT}[0].allow[0]`]: /Did you mean "pay___refund"/,
      [`${AT}[0].allow[1]`]: /Did you mean "echo"/,
      [`${AT}[0].agents[0]`]: /not a key of agents/,
      [`${AT}[0].claims`]: /only behind CUSTOM_JWT/,
      [`${AT}[1].arguments.amout`]: /Did you mean "amount"/,
      [`${AT}[1].arguments.count.max`]: /whole number/,
      [`${AT}[1].arguments.note.min`]: /applies to numbers/,
      [`${AT}[1].arguments.address`]: /in Cedar/,
      [`${AT}[1].arguments.urgent`]: /needs min, max or oneOf/,
    });
  });

  it("refuses a rule whose callers are left empty, which would be for everyone", () => {
    for (const callers of [
      { agents: null },
      { agents: [] },
      { roles: [] },
      { claims: {} },
      { claims: { role: [] } },
      { claims: { role: null } },
    ]) {
      const authorizer = callers.claims ? JWT : "AWS_IAM";
      assert.equal(read(treeWith({ authorizer, policies: [{ allow: "*", ...callers }] })).tree, undefined);
    }
  });

  it("gives the line in a Cedar file with a BOM, CRLF and other scripts", () => {
    const text = `\uFEFF// Rückgabe 返金返金返金\n${PERMIT_ALL}\n\nforbid(principal, // 返金返金返金返金返金返金\n action == ${action("no")},\n resource);`;
    const folder = folderWith({ ...CODE, "rules.cedar": text.replaceAll("\n", "\r\n") });
    const { problems } = readAiTree(treeWith({ policies: "rules.cedar" }), folder);
    assert.deepEqual(
      problems.map(({ path: at, file, line }) => [at, path.basename(file), line]),
      [[`${AT}[0]`, "rules.cedar", 5]],
    );
  });

  it("takes on trust the tools that only AWS can list", () => {
    const policies = [
      `permit(principal, action == ${action("remote___find")}, resource) when { context.input.depth < 3 };`,
      `forbid(principal, action in ${action("remote")}, resource) when { context.input has secret };`,
      { allow: ["remote", "remote___other"], anyone: true },
    ];
    assert.deepEqual(read(treeWith({ policies }, REMOTE)).problems, []);
  });

  it("warns of a policy that can never apply", () => {
    const policies = ["forbid(principal is AgentCore::OAuthUser, action, resource);"];
    assertProblems(read(treeWith({ policies })), { [`${AT}[0]`]: /applicable action/ }, "warning");
  });

  it("warns of each agent that is left with no tool", () => {
    const agents = Object.fromEntries(["allowed", "forbidden", "left"].map((key) => [key, { gateway: "default" }]));
    const policies = [
      { allow: "pay", agents: ["allowed"], arguments: { amount: { max: 5 } } },
      { allow: "echo", agents: ["forbidden"] },
      `forbid(principal, action in ${action("echo")}, resource);`,
    ];
    const expected = { "agents.forbidden.gateway": /no tool/, "agents.left.gateway": /agents: \[left\]/ };
    assertProblems(read(treeWith({ policies }, { agents })), expected, "warning");
    assertProblems(read(treeWith({ policies, policyMode: "LOG_ONLY" }, { agents })), {}, "warning");
  });

  it("reports values of the wrong kind without crashing", () => {
    const folder = folderWith(CODE);
    const odd = fc.oneof(fc.constantFrom("echo", "pay", "*", 1, true), fc.jsonValue({ maxDepth: 1 }));
    const some = (fields) => fc.oneof(odd, fc.record(fields, { requiredKeys: [] }));
    const limit = some({ min: odd, max: odd, oneOf: odd });
    const rule = some({
      allow: odd,
      anyone: odd,
      agents: odd,
      roles: odd,
      claims: some({ role: odd }),
      arguments: some({ amount: limit }),
    });
    const settings = fc.record({
      policies: fc.array(rule, { maxLength: 2 }),
      rateLimits: fc.array(some({ tool: odd, caller: odd, claim: odd, requests: odd }), { maxLength: 2 }),
      interceptors: some({ request: some({ function: odd }), response: odd }),
      logs: some({ retentionInDays: odd }),
    });
    const property = fc.property(settings, (given) => {
      const { tree, problems } = readAiTree(treeWith(JSON.parse(JSON.stringify(given))), folder);
      assert.equal(
        tree === undefined,
        problems.some(({ severity }) => severity === "error"),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("keeps any claim's name and value as text", () => {
    const folder = folderWith(CODE);
    const pieces = fc.constantFrom('"', "\\", "*", "\n", "\0", " || true", "};", "//", "é", "😀", "a");
    const text = fc.string({ unit: pieces, minLength: 1, maxLength: 6 });
    const property = fc.property(text, text, (name, value) => {
      const given = treeWith({ authorizer: JWT, policies: [{ allow: "echo", claims: { [name]: value } }] });
      const [{ policy }] = readAiTree(given, folder).tree.gateways[0].access.policies;
      const principal = { type: "AgentCore::OAuthUser", id: "u" };
      const decide = (tags) =>
        cedar().isAuthorized({
          principal,
          action: { type: "AgentCore::Action", id: "echo___say" },
          resource: { type: "AgentCore::Gateway", id: "g" },
          context: {},
          policies: { staticPolicies: statementOf(policy, "g") },
          entities: [{ uid: principal, attrs: {}, parents: [], tags }],
        }).response.decision;
      assert.deepEqual([{ [name]: value }, { [name]: `${value}a` }, {}].map(decide), ["allow", "deny", "deny"]);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("deployed access rules", () => {
  const start = servingEachTest();
  const upstream = upstreamsEachTest();

  it("create nothing for a gateway without any", async () => {
    assert.deepEqual((await deploy(treeWith({}))).all("AgentcorePolicyEngine"), []);
  });

  it("keep their names when they are reordered or repeated", async () => {
    const policies = [{ allow: "echo", anyone: true }, refundWhen("true"), refundWhen("true")];
    const namesOf = async (list) =>
      (await deploy(treeWith({ policies: list })))
        .all("AgentcorePolicy")
        .map(({ name }) => name)
        .sort();
    const names = await namesOf(policies);
    assert.equal(new Set(names).size, 3);
    assert.deepEqual(await namesOf(policies.toReversed()), names);
  });

  it("hold a permit for any action to today's tools, in statements that AWS takes", async () => {
    const toolSchema = Array.from({ length: 400 }, (_, index) => ({ ...SCHEMA[0], name: `tool${index}` }));
    const stack = await deploy(
      treeWith({ policies: PERMIT_ALL }, { tools: { many: { function: "echo", toolSchema } } }),
    );
    assert.equal(
      statementsOf(stack)
        .join()
        .match(/Action::"\w+___\w+"/g).length,
      402,
    );
    assert.equal((await namesFor(await asDeveloper(await start(stack)))).length, 402);
  });

  it("tell agents and roles apart", async () => {
    const agents = { clerk: { gateway: "default" }, boss: { gateway: "default", role: { name: "Boss" } } };
    const roles = () => [pulumi.output("arn:aws:iam::123456789012:role/team/Boss")];
    const policies = () => [
      { allow: "echo", agents: ["clerk", "boss"] },
      { allow: "pay", roles: roles() },
    ];
    const stack = await deploy(() => new Ai("shop", treeWith({ policies: policies() }, { agents })));
    const server = await start(stack);
    const as = (key) =>
      connect(server.url, { credentials: server.credentialsFor(stack.one("Role", `shop.agent.${key}`).arn) });
    assert.deepEqual(await namesFor(await as("clerk")), ["echo___say"]);
    assert.deepEqual(await namesFor(await as("boss")), ["echo___say", "pay___refund"]);
    assert.deepEqual(await namesFor(await asDeveloper(server)), []);
    await assert.rejects(callTool(await as("clerk"), "pay___refund", { amount: 1 }), /-32002.*denied by default/);
  });

  it("judge arguments of every type", async () => {
    const limits = {
      amount: { min: -1, max: 9.5 },
      count: { oneOf: [1, 2] },
      note: { oneOf: "ok" },
      urgent: { oneOf: false },
    };
    const policies = [
      { allow: "pay", arguments: limits, anyone: true },
      refundWhen('context.input has address && context.input.address.country == "XX"', "forbid"),
    ];
    const client = await asDeveloper(await start(await deploy(treeWith({ policies }))));
    const good = { amount: 9, count: 2, note: "ok", urgent: false };
    assert.deepEqual(await callTool(client, "pay___refund", good), good);
    const changes = [
      { amount: 9.51 },
      { amount: -2 },
      { amount: 1e30 },
      { amount: "1" },
      { count: 3 },
      { note: undefined },
      { urgent: true },
      { address: { country: "XX" } },
    ];
    for (const change of changes)
      await assert.rejects(callTool(client, "pay___refund", { ...good, ...change }), /Tool Execution Denied/);
  });

  it("cover an MCP server's tools by its key, and hide the rest from search", async () => {
    await upstream(API, mcpServer(["find", "drop"]));
    const policies = [
      { allow: "remote", anyone: true },
      `forbid(principal, action == ${action("remote___drop")}, resource);`,
    ];
    const client = await asDeveloper(
      await start(await deploy(treeWith({ policies, protocol: { searchType: "SEMANTIC" } }, REMOTE))),
    );
    const { tools } = await callTool(client, "x_amz_bedrock_agentcore_search", { query: "drop" });
    assert.deepEqual(
      tools.map(({ name }) => name),
      ["remote___find"],
    );
  });

  it("hide a tool from a caller whom no arguments would help, whichever condition comes first", async () => {
    const forCaller = (pattern) => refundWhen(`context.input has note && principal.id like "${pattern}"`);
    for (const [pattern, names] of [
      ["*user/local", ["pay___refund"]],
      ["*user/other", []],
    ]) {
      const server = await start(await deploy(treeWith({ policies: forCaller(pattern) })));
      assert.deepEqual(await namesFor(await asDeveloper(server)), names);
    }
  });

  it("only report under LOG_ONLY", async () => {
    const server = await start(
      await deploy(treeWith({ policies: [{ allow: "pay", anyone: true }], policyMode: "log_only" })),
    );
    assert.deepEqual(await callTool(await asDeveloper(server), "echo___say", { text: "hi" }), { text: "hi" });
    assert.match(server.events.find(({ type }) => type === "warning").message, /echo___say would be denied/);
  });
});
