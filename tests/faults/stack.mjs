import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { localCloudFile } from "../../dist/cli/local/paths.js";
import { deploy } from "../support/deploy.mjs";
import { engineProject } from "../support/engine.mjs";
import { CODE, ECHO } from "../support/trees.mjs";

/** `npm test` runs a slice. `FAULTS=full` runs everything, and `FAULTS_SEED` gives other walks and kills. */
export const IS_FULL = process.env.FAULTS === "full";
export const SEED = Number(process.env.FAULTS_SEED ?? 1);

export const PROGRAM = `new (require("pulumi-agentcore").Ai)("shop", require("./tree.json"));`;

const FILES = {
  "code/echo.mjs": CODE["echo.mjs"],
  // Named as the project is under mocks, so that both give the same physical names.
  "Pulumi.yaml": { name: "test", runtime: { name: "nodejs", options: { typescript: false } } },
  "index.js": PROGRAM,
  "bot/agent.py": CODE["agent.py"],
  "weather.json": {
    openapi: "3.0.3",
    info: { title: "Weather", version: "1" },
    servers: [{ url: "https://weather.example.com" }],
    components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } },
    security: [{ key: [] }],
    paths: {
      "/today": {
        get: { operationId: "today", summary: "The forecast.", responses: { 200: { description: "Fine" } } },
      },
    },
  },
};

export const FUNCTION = { ...ECHO, path: "code" };

export const UP = ["up", "--yes", "--skip-preview"];

export const projectWith = (tree) => engineProject({ ...FILES, "tree.json": tree });

/** What a first deployment of a tree gives. */
export const freshStore = async (tree) => (await deploy(tree, { files: FILES, stack: "local" })).store;

export const keyOf = ({ type, name }) => `${type}::${name}`;

/** The lines of the cloud's record. Each command that writes starts it anew, with all that exists after its first write. */
export function recordOf(project) {
  const file = localCloudFile(project.folder);
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
}

const textsIn = (value) =>
  typeof value === "string" ? [value] : typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [];

/** Each resource's inputs, with the ids that AWS chose replaced by the name of the resource that has them. */
function withoutIds(store) {
  const resources = store.all().sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  const ids = resources
    .filter(({ type }) => type.includes("agentcore"))
    .flatMap(({ type, name, inputs, state }) =>
      Object.entries(state)
        .filter(([property]) => !(property in inputs) && /^id$|arns?$/i.test(property))
        .flatMap(([property, value]) => textsIn(value).map((text) => [text, `<${property} of ${type} ${name}>`])),
    )
    .sort(([a], [b]) => b.length - a.length);
  return resources.map((resource) => {
    const { inputs, state } = resource;
    const deployed = Object.keys({ ...inputs, region: true }).map((property) => [
      property,
      state[property]?.file ? fs.readFileSync(path.resolve(state[property].file), "base64") : state[property],
    ]);
    const json = ids.reduce(
      (text, [id, name]) => text.replaceAll(id, name),
      JSON.stringify(Object.fromEntries(deployed)),
    );
    return [keyOf(resource), JSON.parse(json)];
  });
}

/** The cloud holds what a first deployment of the tree gives: nothing more, nothing less, and wired the same way. */
export async function assertConverged(project, tree) {
  const [actual, expected] = [(await project.cloud()).store, await freshStore(tree)];
  assert.deepEqual(actual.all().map(keyOf).sort(), expected.all().map(keyOf).sort());
  assert.deepEqual(withoutIds(actual), withoutIds(expected));
}

/** Pulumi's state and the cloud hold the same resources, so a `destroy` would leave nothing behind. */
export async function assertAllTracked(project) {
  const { resources, pending_operations: pending = [] } = await project.exportState();
  const tracked = resources.filter(({ custom, type }) => custom && !type.startsWith("pulumi:providers:"));
  const idsOf = (all) => all.map(({ type, id }) => `${type} ${id}`).sort();
  assert.deepEqual(idsOf(tracked), idsOf((await project.cloud()).store.all()));
  assert.deepEqual(pending, []);
}
