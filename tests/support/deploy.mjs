import assert from "node:assert/strict";
import { Ai } from "pulumi-agentcore";
import { deployProgram } from "../../dist/cli/testing/program.js";
import { describeResources } from "../../dist/local/mocks.js";
import { folderWith } from "./folders.mjs";
import { CODE } from "./trees.mjs";

/**
 * Deploys to a local cloud in memory, without the engine. `program` is a function or the arguments of an `Ai` named
 * "shop"; it runs in a folder that holds `CODE` and `files`.
 */
export async function deploy(
  program,
  { files, region, stack = "dev", folder = folderWith({ ...CODE, ...files }) } = {},
) {
  const warnings = [];
  const [before, { warn, log }] = [process.cwd(), console];
  Object.assign(console, { warn: (line) => warnings.push(line), log: () => undefined });
  process.chdir(folder);
  try {
    const run = typeof program === "function" ? program : () => new Ai("shop", program);
    const { cloud, result } = await deployProgram(run, { project: "test", stack, region });
    return new Deployment(cloud, result, warnings);
  } finally {
    process.chdir(before);
    Object.assign(console, { warn, log });
  }
}

class Deployment {
  constructor(cloud, result, warnings) {
    Object.assign(this, { cloud, store: cloud.store, result, warnings });
  }

  /** What `plan --format json` would print. */
  get plan() {
    return describeResources(this.cloud);
  }

  /** The states of the resources of a class, such as "Role", whose logical names start with `prefix`. */
  all(className, prefix = "") {
    const matches = ({ type, name }) =>
      type.endsWith(`:${className}`) && (name + ".").startsWith(prefix && prefix + ".");
    return this.store
      .all()
      .filter(matches)
      .map(({ state }) => state);
  }

  one(className, prefix) {
    const found = this.all(className, prefix);
    assert.equal(found.length, 1, `${found.length} of ${className} ${prefix ?? ""}`);
    return found[0];
  }

  /** The resources on which the policies under a logical name allow an action. */
  granted(prefix, action) {
    return [...this.all("RolePolicy", prefix), ...this.all("Policy", prefix)]
      .flatMap(({ policy }) => JSON.parse(policy).Statement)
      .filter((statement) => statement.Effect === "Allow" && statement.Action?.includes(action))
      .flatMap((statement) => statement.Resource);
  }
}

export const valueOf = (output) => new Promise((resolve) => output.apply(resolve));
