import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { afterEach, beforeEach } from "mocha";
import { buildZip } from "../../dist/components/zip/index.js";
import { folderWith, writeFiles } from "../support/folders.mjs";

/** Zips a folder as an arm64 function, unless `overrides` says otherwise. */
export async function zip(root, entry, overrides = {}) {
  const isPython = entry.endsWith(".py");
  const messages = [];
  const source = {
    host: "function",
    language: isPython ? "python" : "node",
    version: isPython ? "3.13" : "22",
    architecture: "arm64",
    root,
    entry,
    deployedEntry: entry.replace(overrides.host === "agent" ? /\.[cm]?[jt]s$/ : /\.[cm]?ts$/, ".js"),
    patterns: [],
    treeFiles: new Set(),
    ...overrides,
  };
  const options = { outputFolder: path.join(root, ".agentcore"), progress: (message) => messages.push(message) };
  return { ...(await buildZip(source, options)), entry: source.deployedEntry, messages };
}

export function filesIn({ file }) {
  const entries = Object.entries(unzipSync(fs.readFileSync(file)));
  return Object.fromEntries(entries.map(([name, bytes]) => [name, Buffer.from(bytes)]));
}

export const namesIn = (built) => Object.keys(filesIn(built));

export const unzip = (built) => writeFiles(folderWith(), filesIn(built));

/** Calls the `handler` of a Node zip, away from its project, and gives its answer. */
export function call(built) {
  const script = `import("./${built.entry}").then(async (m) => console.log(JSON.stringify(await (m.handler ?? m.default.handler)())))`;
  const cwd = writeFiles(unzip(built), { "call.cjs": script });
  return JSON.parse(execFileSync(process.execPath, ["call.cjs"], { cwd }));
}

export function refuses(promise, message) {
  return assert.rejects(promise, { name: "PackagingError", message });
}

/** The files of an installed package. */
export function installed(name, files, manifest = {}) {
  const all = { "package.json": { name: name.split("node_modules/").at(-1), version: "1.0.0", ...manifest }, ...files };
  return Object.fromEntries(Object.entries(all).map(([file, content]) => [`node_modules/${name}/${file}`, content]));
}

/** The header of a Linux binary. */
export function elf(architecture) {
  const header = Buffer.alloc(64);
  header.write("\x7fELF", "latin1");
  header.writeUInt16LE(architecture === "arm64" ? 183 : 62, 18);
  return header;
}

/** Sets environment variables for each test of the suite. */
export function withEnvironment(variables) {
  let before;
  beforeEach(() => {
    before = { ...process.env };
    Object.assign(process.env, variables());
  });
  afterEach(() => {
    for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, before);
  });
}
