import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { before, describe, it } from "mocha";
import { engineFolder, engineProject } from "../support/engine.mjs";
import { folderWith } from "../support/folders.mjs";

const NODE = { name: "shop", runtime: { name: "nodejs", options: { typescript: false } } };
const QUEUE = `const { Queue } = require("@pulumi/aws/sqs/queue");`;
const customResource = (type) => `new (require("@pulumi/pulumi").CustomResource)("${type}", "thing", {});`;

/** A folder with an executable that prints `output`, and leaves a file named "ran" beside itself. */
function folderWithProgram(name, output = "") {
  const folder = folderWith({ [name]: `#!/bin/sh\n: > "\${0%/*}/ran"\necho "${output}"\n` });
  fs.chmodSync(path.join(folder, name), 0o755);
  return folder;
}

function assertRefused({ status, stderr }, message) {
  assert.equal(status, 1, stderr);
  assert.match(stderr, message);
  assert.doesNotMatch(stderr, /^\s+at /m);
}

describe("pulumi-agentcore local", () => {
  describe("beside real stacks and credentials", () => {
    const realConfig = "secretsprovider: not-a-provider\nenvironment: [shop/real]\nconfig:\n  shop:tier: real\n";
    let project, real;

    before(async () => {
      real = folderWith();
      project = await engineProject({
        "Pulumi.yaml": { ...NODE, backend: { url: pathToFileURL(real).href } },
        "Pulumi.local.yaml": realConfig,
        "index.js": `${QUEUE}
          const config = new (require("@pulumi/pulumi").Config)();
          new Queue("orders", { name: "orders" });
          exports.tier = config.require("tier");
          exports.password = config.requireSecret("password");
          exports.environment = JSON.stringify(process.env);`,
      });
      const env = {
        PULUMI_HOME: real,
        PULUMI_CREDENTIALS_PATH: real,
        PULUMI_BACKEND_URL: pathToFileURL(real).href,
        PULUMI_STACK: "ambient-stack",
        PULUMI_ACCESS_TOKEN: "ambient-token",
        PULUMI_CONFIG_PASSPHRASE: "ambient-passphrase",
        AWS_PROFILE: "ambient-profile",
        AWS_SECRET_ACCESS_KEY: "ambient-key",
        AWS_SHARED_CREDENTIALS_FILE: path.join(real, "ambient-file"),
        SHOP_SETTING: "kept",
      };
      await project.succeed("config", "set-all", "--plaintext", "tier=trial", "--secret", "password=s3same", { env });
      await project.up({ env });
    });

    it("records other aws resources in the local cloud", async () => {
      const { store } = await project.cloud();
      assert.equal(store.ofType("aws:sqs/queue:Queue")[0].inputs.name, "orders");
    });

    it("leaves the project's backend, the Pulumi home and a stack's config file alone", async () => {
      assert.deepEqual(fs.readdirSync(real), []);
      assert.equal(fs.readFileSync(path.join(project.folder, "Pulumi.local.yaml"), "utf8"), realConfig);
      assert.equal((await project.outputs()).tier, "trial");
    });

    it("does so too in commands that take no --config-file", async () => {
      const copy = project.copy();
      await copy.succeed("stack", "export", "--file", "state.json");
      await copy.succeed("stack", "import", "--file", "state.json");
      await copy.succeed("stack", "import", "--file=state.json");
      assert.match((await copy.succeed("stack", "history", "--json", "--show-secrets")).stdout, /s3same/);
      assert.equal(fs.readFileSync(path.join(copy.folder, "Pulumi.local.yaml"), "utf8"), realConfig);
    });

    it("hides the caller's Pulumi and AWS settings from the program, and only those", async () => {
      const { environment } = await project.outputs();
      assert.doesNotMatch(environment, /ambient-/);
      assert.equal(JSON.parse(environment).SHOP_SETTING, "kept");
    });

    it("adds one folder to the project, which git ignores", () => {
      const expected = [".agentcore", "Pulumi.local.yaml", "Pulumi.yaml", "index.js", "node_modules"];
      assert.deepEqual(fs.readdirSync(project.folder).sort(), expected);
      assert.equal(fs.readFileSync(path.join(project.folder, ".agentcore/.gitignore"), "utf8"), "*\n");
    });

    it("keeps working in a copy of the folder, whatever its name", async () => {
      const copy = project.copy("café #1 100%?");
      assert.equal((await copy.outputs()).password, "s3same");
      assert.deepEqual(await copy.destroy(), { delete: 2 });
      assert.deepEqual((await copy.cloud()).store.all(), []);
      assert.equal((await project.cloud()).store.all().length, 1);
    });
  });

  describe("refuses, and creates nothing", () => {
    const cases = [
      ["login --local", /does not run `pulumi login`/],
      ["install", /does not run `pulumi install`/],
      ["--cwd .. up", /does not run `pulumi --cwd`/],
      ["stack rm --yes", /does not run `pulumi stack rm`/],
      ["stack --show-ids rm", /does not run `pulumi stack rm`/],
      ["config env add shop/real", /does not run `pulumi config env`/],
      ["up --stack prod", /Leave out --stack/],
      ["up -ysprod", /Leave out -ys/],
      ["preview --cwd=..", /Leave out --cwd/],
      ["preview -C ..", /Leave out -C/],
      ["up --config-file Pulumi.prod.yaml", /Leave out --config-file/],
      ["destroy --remove", /Leave out --remove/],
    ];
    for (const [command, message] of cases) {
      it(command, async () => {
        const project = await engineProject();
        assertRefused(await project.local(...command.split(" ")), message);
        assert.equal(fs.existsSync(path.join(project.folder, ".agentcore")), false);
      });
    }
  });

  it("says when Pulumi is missing or too old", async () => {
    const project = await engineProject();
    assertRefused(await project.local("up", { env: { PATH: folderWith() } }), /no `pulumi` on PATH. Install 3.246/);
    const PATH = folderWithProgram("pulumi", "v3.99.0");
    assertRefused(await project.local("up", { env: { PATH } }), /is version 3.99.0. Install 3.246/);
  });

  it("says when the project file is missing or broken", async () => {
    const project = await engineProject({ "Pulumi.yaml": "name: [" });
    assertRefused(await project.local("up"), /cannot read Pulumi.yaml/);
    project.write({ "Pulumi.yaml": "runtime: nodejs" });
    assertRefused(await project.local("up"), /Pulumi.yaml has no `name`/);
    fs.rmSync(path.join(project.folder, "Pulumi.yaml"));
    assertRefused(await project.local("up"), /there is no Pulumi.yaml in/);
  });

  it("reads a project file with a byte order mark and CRLF", async () => {
    const project = await engineProject({
      "Pulumi.yaml": "\uFEFFname: shop\r\nruntime: yaml\r\noutputs: { open: true }",
    });
    await project.up();
    assert.deepEqual(await project.outputs(), { open: true });
  });

  it("exits with 1 when the program fails", async () => {
    const project = await engineProject({
      "index.js": `throw new (require("@pulumi/pulumi").RunError)("out of beans");`,
    });
    const { status, output } = await project.local("preview");
    assert.equal(status, 1);
    assert.match(output, /out of beans/);
  });

  describe("names a provider that it cannot simulate, and does not start it", () => {
    it("from PATH", async () => {
      const plugins = folderWithProgram("pulumi-resource-acme");
      const project = await engineProject({ "index.js": customResource("acme:index:Thing") });
      const env = { PATH: [engineFolder, plugins, process.env.PATH].join(path.delimiter) };
      assertRefused(await project.local("up", "--yes", { env }), /cannot simulate the provider "acme"/);
      assert.equal(fs.existsSync(path.join(plugins, "ran")), false);
    });

    it("from the project file", async () => {
      const plugins = folderWithProgram("pulumi-resource-acme");
      const project = await engineProject({
        "Pulumi.yaml": { ...NODE, plugins: { providers: [{ name: "acme", path: plugins }] } },
        "index.js": customResource("acme:index:Thing"),
      });
      assertRefused(await project.local("preview"), /cannot simulate the provider "acme"/);
      assert.equal(fs.existsSync(path.join(plugins, "ran")), false);
    });

    it("of dynamic resources", async () => {
      const project = await engineProject({ "index.js": customResource("pulumi-nodejs:dynamic:Resource") });
      assertRefused(await project.local("preview"), /cannot simulate the provider "pulumi-nodejs"/);
    });

    it("in a YAML program", async () => {
      const resources = { thing: { type: "acme:index:Thing" } };
      const project = await engineProject({ "Pulumi.yaml": { name: "shop", runtime: "yaml", resources } });
      assertRefused(await project.local("preview"), /cannot simulate the provider "acme"/);
    });
  });

  it("runs the project's source plugins and a policy pack", async () => {
    const schema = { name: "menu", resources: { "menu:index:Menu": { isComponent: true } } };
    const project = await engineProject({
      "Pulumi.yaml": {
        name: "shop",
        runtime: "yaml",
        packages: { menu: "./menu" },
        resources: { lunch: { type: "menu:index:Menu" } },
      },
      "menu/PulumiPlugin.yaml": "runtime: nodejs",
      "menu/index.js": `${QUEUE}
        const pulumi = require("@pulumi/pulumi");
        async function construct(name, type, inputs, options) {
          const menu = new pulumi.ComponentResource(type, name, {}, options);
          new Queue(name, {}, { parent: menu });
          return { urn: menu.urn, state: {} };
        }
        const schema = ${JSON.stringify(JSON.stringify(schema))};
        pulumi.provider.main({ version: "1.0.0", schema, construct }, process.argv.slice(2));`,
      "rules/PulumiPolicy.yaml": "runtime: nodejs",
      "rules/package.json": { name: "rules", version: "1.0.0" },
      "rules/index.js": `
        const validateResource = ({ type }, report) => void (type.endsWith(":Queue") && report("Nobody may queue."));
        const policies = [{ name: "no-queues", description: "No queues.", enforcementLevel: "mandatory", validateResource }];
        new (require("@pulumi/policy").PolicyPack)("rules", { policies });`,
    });
    const { status, output } = await project.local("preview", "--policy-pack", "rules");
    assert.equal(status, 1);
    assert.match(output, /Nobody may queue/);
  });
});
