import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { engineProject } from "../support/engine.mjs";
import { providerFolder } from "../support/languages.mjs";
import { CODE, ECHO, SCHEMA, tool } from "../support/trees.mjs";

const TREE = JSON.stringify({ functions: { echo: ECHO }, tools: { say: tool() } });

/** A program in which `remote` asks the provider for a component, as a generated SDK does. */
const program = (body) => ({
  "index.js": `
    const pulumi = require("@pulumi/pulumi");
    const { Provider } = require("@pulumi/aws/provider");
    const { LogGroup } = require("@pulumi/aws/cloudwatch/logGroup");
    const remote = (type, name, args, options) =>
      new pulumi.ComponentResource("agentcore:index:" + type, name, args, options, true);
    ${body}`,
});

const projectWith = (body) =>
  engineProject({
    "Pulumi.yaml": {
      name: "shop",
      runtime: { name: "nodejs", options: { typescript: false } },
      packages: { agentcore: providerFolder },
    },
    ...CODE,
    ...program(body),
  });

const nameOf = ({ urn }) => urn.split("::").at(-1);

async function childrenOf(project, component) {
  const { resources } = await project.exportState();
  const children = resources.filter((each) => each.custom && nameOf(each).split(".")[0] === component);
  assert.notEqual(children.length, 0);
  return children;
}

describe("a component that the provider constructs", () => {
  it("hands provider, providers, protect and transforms to its children", async () => {
    const project = await projectWith(`
      const ireland = new Provider("ireland", { region: "eu-west-1" });
      const keepLonger = ({ type, props, opts }) =>
        type.endsWith(":LogGroup") ? { props: { ...props, retentionInDays: 400 }, opts } : undefined;
      remote("Ai", "first", ${TREE}, { provider: ireland, protect: true });
      remote("Ai", "second", ${TREE}, { providers: [ireland], transforms: [keepLonger] });`);
    await project.up();
    const [first, second] = [await childrenOf(project, "first"), await childrenOf(project, "second")];
    for (const { provider } of [...first, ...second]) assert.match(provider, /::ireland::/);
    assert.ok(first.every(({ protect }) => protect) && !second.some(({ protect }) => protect));
    assert.equal(second.find(({ type }) => type.endsWith(":LogGroup")).inputs.retentionInDays, 400);
    assert.match(second.find(({ type }) => type.endsWith(":RolePolicy")).inputs.policy, /:eu-west-1:/);
  });

  it("keeps its children when an alias moves it under a parent", async () => {
    const project = await projectWith(`remote("Ai", "shop", ${TREE});`);
    await project.up();
    project.write(
      program(`
        const parent = new pulumi.ComponentResource("shop:index:Team", "team");
        remote("Ai", "shop", ${TREE}, { parent, aliases: [{ parent: pulumi.rootStackResource }] });`),
    );
    assert.deepEqual(await project.up(), { create: 1 });
    for (const { urn } of await childrenOf(project, "shop")) assert.match(urn, /::shop:index:Team\$/);
  });

  it("takes a null before an Output, and maps that are unknown as a whole or secret", async () => {
    const inputSchema = { type: "object", properties: { note: { type: "string", default: null } } };
    const project = await projectWith(`
      const logs = new LogGroup("logs", { name: "audit" });
      remote("Gateway", "shop", {
        functions: { echo: { handler: "echo.handler", environment: pulumi.secret({ TOKEN: "hunter2" }) } },
        tools: {
          first: { function: "echo", toolSchema: ${JSON.stringify([{ ...SCHEMA[0], inputSchema }])} },
          second: { ...${JSON.stringify(tool())}, description: logs.arn },
        },
        tags: logs.arn.apply(() => ({ audited: "yes" })),
      });
      remote("Agent", "helper", { environment: { LOGS: logs.arn } });`);
    await project.succeed("up", "--yes");
    const children = [...(await childrenOf(project, "shop")), ...(await childrenOf(project, "helper"))];
    const named = (name, type) => children.find((each) => nameOf(each) === name && each.type.endsWith(type));
    const target = named("shop.tool.second", "Target");
    assert.match(target.inputs.description, /:log-group:audit/);
    assert.ok(target.propertyDependencies.description[0].endsWith("::logs"));
    assert.deepEqual(named("shop", "Gateway").inputs.tags, { audited: "yes" });
    assert.match(named("helper", "Runtime").inputs.environmentVariables.LOGS, /:log-group:audit/);
    assert.doesNotMatch(JSON.stringify(await project.exportState()), /hunter2/);
    assert.match((await project.succeed("stack", "export", "--show-secrets")).stdout, /hunter2/);
  });

  it("previews params, references and secrets that are unknown as a whole, and takes a map that proves absent", async () => {
    const project = await projectWith(`
      const later = (value) => logs.arn.apply(() => value);
      const logs = new LogGroup("logs");
      remote("Ai", "filed", { file: "ai.yml", params: later({ owner: "Ada" }), references: later({ Team: "sales" }) });
      remote("Gateway", "search", {
        tools: { web: { builtin: "vesearch", secrets: later({ TOOL_VESEARCH_ENDPOINT: "bot", TOOL_VESEARCH_API_KEY: "key" }) } },
        tags: later(undefined),
      });`);
    project.write({ "ai.yml": 'ai: { gateways: { main: { description: !Sub "${param:owner} of ${Team}" } } }' });
    await project.succeed("up", "--yes");
    const gatewayOf = async (name) => (await childrenOf(project, name)).find(({ type }) => type.endsWith("Gateway"));
    assert.equal((await gatewayOf("filed")).inputs.description, "Ada of sales");
    assert.equal((await gatewayOf("search")).inputs.tags, undefined);
  });

  it("refuses at preview a second component of one name, and an asset for a path", async () => {
    const project = await projectWith(`
      remote("Ai", "shop", ${TREE});
      remote("Ai", "shop", ${TREE}, { parent: new pulumi.ComponentResource("shop:index:Team", "team") });`);
    assert.match((await project.local("preview")).output, /another Ai named "shop"/);
    project.write(
      program('remote("Ai", "shop", { tools: { api: { openapi: new pulumi.asset.FileAsset("echo.mjs") } } });'),
    );
    const { output } = await project.local("preview");
    assert.match(output, /is an asset.*Give the file's path/);
    assert.doesNotMatch(output, /__pulumiAsset|not an OpenAPI spec|must be a file's path/);
  });

  it("stops without a stack trace when a child cannot be created, and goes on from there", async () => {
    const project = await projectWith(`remote("Ai", "shop", ${TREE});`);
    const env = { AGENTCORE_LOCAL_FAIL_CREATE: "shop.gateway.default.tool.say" };
    const { status, output } = await project.local("up", "--yes", "--skip-preview", { env });
    assert.equal(status, 1);
    assert.match(output, /InternalFailure/);
    assert.doesNotMatch(output, /^\s+at /m);
    assert.deepEqual(await project.up(), { create: 1 });
  });
});
