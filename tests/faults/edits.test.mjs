import assert from "node:assert/strict";
import { before, describe, it } from "mocha";
import { START, treeOf, walk } from "./edits.mjs";
import { exposuresIn } from "./exposure.mjs";
import {
  assertAllTracked,
  assertConverged,
  freshStore,
  IS_FULL,
  PROGRAM,
  projectWith,
  recordOf,
  SEED,
  UP,
} from "./stack.mjs";

const REFUSAL = /This update takes .* off the gateway and .* Deploy the change of tools first/;

/** Deploys a model over another. Gives the command's result, and the exposures on the way. */
async function attempt(project, before, after, command = UP) {
  const earlier = recordOf(project).join();
  project.write({ "tree.json": treeOf(after) });
  const result = await project.local(...command);
  const record = recordOf(project).join() === earlier ? [] : recordOf(project);
  return {
    ...result,
    exposures: exposuresIn(record, await freshStore(treeOf(before)), await freshStore(treeOf(after))),
  };
}

/** Deploys a model safely, in two updates if the first attempt is refused with that advice. Says whether it was. */
async function update(project, before, after) {
  const { status, output, exposures } = await attempt(project, before, after);
  assert.deepEqual(exposures, []);
  if (status === 0) {
    await assertConverged(project, treeOf(after));
    return false;
  }
  assert.match(output, REFUSAL);
  const between = structuredClone(after);
  for (const [key, gateway] of Object.entries(between.gateways)) {
    if (output.includes(`Gateway (shop.gateway.${key})`))
      Object.assign(gateway, before.gateways[key], { tools: gateway.tools });
  }
  assert.notDeepEqual(between, after, output);
  await update(project, before, between);
  assert.equal(await update(project, between, after), false);
  return true;
}

/** `START` with the tool `a` moved from the gateway `x` to `y`, and with other changes to `x`. */
function moved(changes) {
  const model = structuredClone(START);
  Object.assign(model.gateways.x, { tools: ["b"], ...changes });
  model.gateways.y.tools.push("a");
  return model;
}

describe("edits of a deployed tree", function () {
  if (IS_FULL) this.timeout(0);
  let deployed;

  before(async () => {
    deployed = await projectWith(treeOf(START));
    await deployed.succeed(...UP);
  });

  for (let seed = SEED; seed < SEED + (IS_FULL ? 4 : 1); seed++) {
    it(`end as a first deployment would, and expose no tool on the way (seed ${seed})`, async () => {
      const project = deployed.copy();
      for (const { edits, before, after } of walk(seed, IS_FULL ? 10 : 3)) {
        console.log(`      ${edits.join("; ")}`);
        if (await update(project, before, after)) console.log("        refused, and deployed in two updates");
      }
      await assertAllTracked(project);
    });
  }

  const opened = moved({ authorizer: ["app", "partner"] });

  it("are seen to expose a tool that leaves a gateway as it opens, when the guard against that is taken off", async () => {
    const project = deployed.copy();
    const unguard = `require("@pulumi/pulumi").runtime.registerStackTransformation(({ props, opts }) =>
      ({ props, opts: { ...opts, hooks: undefined } }));`;
    project.write({ "index.js": unguard + PROGRAM });
    assert.deepEqual((await attempt(project, START, opened)).exposures, ["partner reaches a"]);
  });

  it("are refused at preview if a tool leaves a gateway that drops its policies", async () => {
    const { status, output } = await attempt(deployed.copy(), START, moved({ rules: false }), ["preview"]);
    assert.equal(status, 1);
    assert.match(output, /takes a off the gateway and stops enforcing its policies/);
  });

  it("take two updates if a tool leaves a gateway that lets more clients in, and one if fewer", async () => {
    const project = deployed.copy();
    assert.equal(await update(project, START, opened), true);
    const closed = structuredClone(opened);
    Object.assign(closed.gateways.x, { authorizer: ["app"], tools: ["c"] });
    assert.equal(await update(project, opened, closed), false);
  });
});
