import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { localCloudFile } from "../../dist/cli/local/paths.js";
import { folderWith, repository, writeFiles } from "./folders.mjs";

/** The Pulumi CLI's folder. It is found on import, where a first build is not held to a test's time limit. */
export const engineFolder = execFileSync("npm", ["run", "-s", "engine"], {
  cwd: repository,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
}).trim();

const JAVASCRIPT_PROJECT = { name: "shop", runtime: { name: "nodejs", options: { typescript: false } } };
const LINKED_PACKAGES = ["@pulumi", "@types", "typescript", "ts-node"];

/** A Pulumi project in a new folder. Without a Pulumi.yaml of its own it is "shop", and runs `index.js`. */
export async function engineProject(files = {}) {
  return new EngineProject(folderWith({ "Pulumi.yaml": JAVASCRIPT_PROJECT, ...files }));
}

/** A copy of a folder of the repository, such as `examples/jwt`, with `files` written over it. */
export async function exampleProject(example, files = {}) {
  const folder = folderWith();
  const filter = (source) => !["node_modules", ".agentcore"].includes(path.basename(source));
  fs.cpSync(path.resolve(repository, example), folder, { recursive: true, filter });
  return new EngineProject(writeFiles(folder, files));
}

/** Drives `pulumi-agentcore local` in a folder. Commands take their arguments, then optionally `{ env }`. */
class EngineProject {
  constructor(folder) {
    this.folder = folder;
    link(repository, path.join(folder, "node_modules", "pulumi-agentcore"));
    for (const name of LINKED_PACKAGES) {
      link(path.join(repository, "node_modules", name), path.join(folder, "node_modules", name));
    }
  }

  write(files) {
    writeFiles(this.folder, files);
  }

  /** The same project, with its local state, in another folder. */
  copy(name = "copy") {
    const folder = path.join(folderWith(), name);
    fs.cpSync(this.folder, folder, { recursive: true });
    return new EngineProject(folder);
  }

  /** Starts a command and gives its process. The options are those of `spawn`. */
  start(args, { env, ...options } = {}) {
    return spawn(process.execPath, [path.join(repository, "dist/cli/main.js"), "local", ...args], {
      cwd: this.folder,
      env: { ...process.env, PATH: engineFolder + path.delimiter + process.env.PATH, ...env },
      stdio: ["ignore", "pipe", "pipe"],
      ...options,
    });
  }

  /** Gives `{ status, stdout, stderr, output }` whether or not the command succeeds. */
  async local(...argsAndOptions) {
    const { env } = argsAndOptions.find((item) => typeof item === "object") ?? {};
    const args = argsAndOptions.filter((item) => typeof item === "string");
    const child = this.start(args, { env });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    return { status, stdout, stderr, output: stdout + stderr };
  }

  /** Like `local`, but the command must succeed. */
  async succeed(...args) {
    const result = await this.local(...args);
    assert.equal(result.status, 0, result.output);
    return result;
  }

  /** Deploys without a preview, and gives the counts of what changed: `{ create: 2, replace: 1 }`, or `{}`. */
  async up(...args) {
    await this.succeed("up", "--yes", "--skip-preview", ...args);
    return this.#lastChanges();
  }

  async destroy(...args) {
    await this.succeed("destroy", "--yes", "--skip-preview", ...args);
    return this.#lastChanges();
  }

  /** What `pulumi preview --json` prints: `{ steps, diagnostics, changeSummary }`. */
  preview(...args) {
    return this.#json("preview", "--json", ...args);
  }

  /** The stack's outputs, with secrets in the clear. */
  outputs() {
    return this.#json("stack", "output", "--json", "--show-secrets");
  }

  /** Pulumi's state as it is stored: `{ resources, … }`. */
  async exportState() {
    return (await this.#json("stack", "export")).deployment;
  }

  /** The local cloud as the last command left it. Its `store` holds the resources. */
  async cloud() {
    const { LocalCloud } = await import("../../dist/local/cloud.js");
    return LocalCloud.open({ file: localCloudFile(this.folder) });
  }

  async #json(...args) {
    return JSON.parse((await this.succeed(...args)).stdout);
  }

  async #lastChanges() {
    const [{ resourceChanges = {} }] = await this.#json("stack", "history", "--json", "--page-size", "1");
    return Object.fromEntries(Object.entries(resourceChanges).filter(([operation]) => operation !== "same"));
  }
}

function link(target, location) {
  if (fs.existsSync(location)) return;
  fs.mkdirSync(path.dirname(location), { recursive: true });
  fs.symlinkSync(target, location, "junction");
}
