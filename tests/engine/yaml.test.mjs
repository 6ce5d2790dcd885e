import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "mocha";
import { repository } from "../support/folders.mjs";
import {
  assertSellsCoffee,
  assertTakesOver,
  contentOf,
  languageExample,
  providerFolder,
  typescriptExample,
} from "../support/languages.mjs";

const fixture = (name) => fs.readFileSync(path.join(repository, "tests/fixtures/languages", name), "utf8");

const PRICING = { handler: "handlers/pricing.handler" };
const PRICES = { function: "pricing", toolSchema: "./pricing.tools.json" };

const ai = (properties) => ({ type: "agentcore:Ai", properties });
const program = (resources, more) => ({
  "Pulumi.yaml": { name: "coffee", runtime: "yaml", packages: { agentcore: providerFolder }, resources, ...more },
});

/** What a failed deployment printed. It must hold no stack trace. */
async function refusal(files) {
  const { status, output } = await (await languageExample("yaml", files)).local("up", "--yes", "--skip-preview");
  assert.equal(status, 1, output);
  assert.doesNotMatch(output, /^\s+at /m);
  return output;
}

describe("a YAML program", () => {
  it("deploys the example to the resources of the TypeScript one, and its tool answers", async () => {
    const [yaml, typescript] = [await languageExample("yaml"), await typescriptExample()];
    await Promise.all([yaml.up(), typescript.up()]);
    await assertSellsCoffee((await yaml.cloud()).store);
    const resources = await contentOf(yaml);
    assert.deepEqual(resources, await contentOf(typescript));
    assert.doesNotMatch(JSON.stringify(resources), new RegExp(path.basename(yaml.folder)));
  });

  it("previews shorthands, full forms, unknowns and secrets, and takes over TypeScript's stack", async () => {
    const typescript = await typescriptExample({ "index.ts": fixture("index.ts") });
    const yaml = await languageExample("yaml", { ...program(), "Main.yaml": fixture("Main.yaml") });
    const [created, { changeSummary }] = await Promise.all([typescript.up(), yaml.preview()]);
    assert.deepEqual(changeSummary, created);
    await assertTakesOver(yaml, typescript);
    assert.doesNotMatch(JSON.stringify(await yaml.exportState()), /hunter2/);
  });

  it("builds several components at once, each with its own retries", async () => {
    const names = ["north", "south", "west"];
    const shop = ai({ functions: { pricing: PRICING }, tools: { prices: PRICES } });
    const project = await languageExample("yaml", program(Object.fromEntries(names.map((name) => [name, shop]))));
    await project.up({ env: { AGENTCORE_LOCAL_IAM_REFUSALS: "1" } });
    const { resources } = await project.exportState();
    const gateways = resources.filter(({ type }) => type === "agentcore:index:Gateway");
    assert.deepEqual(
      gateways.map(({ parent, urn }) => [parent, urn].map((each) => each.split("::").at(-1))).sort(),
      names.map((name) => [name, `${name}.gateway.default`]),
    );
    assert.deepEqual(await project.destroy(), { delete: 34 });
  });

  it("reads relative paths from the program's folder, and ignores the project's compiler settings", async () => {
    const project = await languageExample("yaml", {
      ...program(undefined, { main: "infra" }),
      "infra/Main.yaml": { resources: { shop: ai({ file: "../ai.yml" }) } },
      "infra/tsconfig.json": { compilerOptions: { target: "es2022", module: "nodenext" } },
      "ai.yml": { functions: { pricing: PRICING }, ai: { tools: { prices: PRICES } } },
    });
    await project.up();
    await assertSellsCoffee((await project.cloud()).store);
  });

  it("shows every problem by its property, and no value", async () => {
    const pricing = { ...PRICING, timeout: 0, environment: { "1-token": "hunter2" } };
    const tools = { prices: { ...PRICES, function: "pricng" } };
    const output = await refusal(program({ shop: ai({ functions: { pricing }, tools }) }));
    assert.match(output, /property args\.functions\.pricing\.timeout has a problem: must be/);
    assert.match(output, /property args\.functions\.pricing\.environment\.1-token has a problem/);
    assert.match(output, /property args\.tools\.prices\.function has a problem: .*"pricing"/);
    assert.doesNotMatch(output, /hunter2/);
  });

  it("gives the line of a problem in a tree file", async () => {
    const file = "ai: {}\nfunctions:\n  pricing:\n    handler: handlers/pricing.handler\n    timeout: 0\n";
    const output = await refusal({ ...program({ shop: ai({ file: "ai.yml" }) }), "ai.yml": file });
    assert.match(output, /property args\.file has a problem: ai\.yml:5: functions\.pricing\.timeout: must be/);
  });

  it("reports a bad secret, which is checked when it resolves, without its value", async () => {
    const pricing = { ...PRICING, role: { "fn::secret": "hunter2" } };
    const output = await refusal(program({ shop: ai({ functions: { pricing }, tools: { prices: PRICES } }) }));
    assert.match(output, /property args\.functions\.pricing\.role has a problem: must be a role's ARN/);
    assert.doesNotMatch(output, /hunter2/);
  });

  it("reports code that cannot be packaged", async () => {
    const files = { "handlers/pricing.ts": "export const handler = (" };
    const output = await refusal({ ...program({ shop: ai({ functions: { pricing: PRICING } }) }), ...files });
    assert.match(output, /property args\.functions\.pricing.* has a problem: .*pricing\.ts/s);
  });
});
