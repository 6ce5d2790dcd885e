import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { serve } from "../../dist/local/serve/index.js";
import { engineFolder, exampleProject } from "./engine.mjs";
import { folderWith, repository } from "./folders.mjs";
import { callTool, connect } from "./mcp.mjs";

export const providerFolder = path.join(repository, "provider");

/** Runs a command that must succeed, and gives what it printed. */
export async function run(cwd, command, args, env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: Infinity };
  const failed = (error) => assert.fail(error.message + error.stdout);
  return (await promisify(execFile)(command, args, options).catch(failed)).stdout;
}

/** Runs the Pulumi CLI itself. Empty folders stand for the AWS plugins, which `package add` would download. */
export function pulumi(cwd, args, modules = path.join(repository, "node_modules")) {
  const home = folderWith();
  for (const name of ["aws", "aws-native", "docker-build"]) {
    const { version } = JSON.parse(fs.readFileSync(path.join(modules, "@pulumi", name, "package.json"), "utf8"));
    fs.mkdirSync(path.join(home, "plugins", `resource-${name}-v${version}`), { recursive: true });
  }
  return run(cwd, path.join(engineFolder, "pulumi"), args, {
    PULUMI_HOME: home,
    PULUMI_BACKEND_URL: pathToFileURL(home).href,
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    PULUMI_DISABLE_REGISTRY_RESOLVE: "true",
  });
}

/** A copy of a language's example, which still finds the provider. */
export function languageExample(language, files = {}) {
  const project = fs.readFileSync(path.join(repository, "examples", language, "Pulumi.yaml"), "utf8");
  const moved = project.replace("../../provider", JSON.stringify(providerFolder));
  return exampleProject(`examples/${language}`, { "Pulumi.yaml": moved, ...files });
}

/** The quick start, or another TypeScript program in its place. */
export const typescriptExample = (files = {}) =>
  exampleProject("examples/quick-start", { "Pulumi.yaml": { name: "coffee", runtime: "nodejs" }, ...files });

/** Checks that the example's tool answers on a project's local cloud. */
export async function assertSellsCoffee(store) {
  const plane = await serve(store, { auth: false });
  try {
    const client = await connect(plane.gatewayUrl("default"));
    const answer = await callTool(client, "prices___get_price", { item: "espresso" }).finally(() => client.close());
    assert.deepEqual(answer, { item: "espresso", price: 2.5, currency: "EUR" });
  } finally {
    await plane.close();
  }
}

/** A stack's outputs and the inputs of its AWS resources, with secrets in the clear but still marked. */
export async function contentOf(project) {
  const { resources } = JSON.parse((await project.succeed("stack", "export", "--show-secrets")).stdout).deployment;
  const ofAws = resources.filter(({ type }) => type.startsWith("aws"));
  const { outputs } = resources.find(({ type }) => type === "pulumi:pulumi:Stack");
  return { outputs, inputs: Object.fromEntries(ofAws.map(({ urn, inputs }) => [urn, inputs])) };
}

/** Moves a deployed stack to a project in another language, where deploying must change nothing. */
export async function assertTakesOver(project, deployed, options = {}) {
  const state = ({ folder }) => path.join(folder, ".agentcore/local");
  fs.rmSync(state(project), { recursive: true, force: true });
  fs.cpSync(state(deployed), state(project), { recursive: true });
  await project.succeed("up", "--yes", "--skip-preview", "--diff", "--expect-no-changes", options);
  assert.deepEqual(await contentOf(project), await contentOf(deployed));
}
