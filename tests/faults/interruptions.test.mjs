import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, it } from "mocha";
import { DISCOVERY_URL, tool } from "../support/trees.mjs";
import {
  assertAllTracked,
  assertConverged,
  freshStore,
  FUNCTION,
  IS_FULL,
  keyOf,
  projectWith,
  recordOf,
  SEED,
  UP,
} from "./stack.mjs";

const TREE = {
  functions: { echo: FUNCTION },
  credentials: { weather: { apiKey: "not-a-real-key" } },
  tools: { say: tool(), weather: { openapi: "weather.json", credentials: "weather" } },
  gateways: {
    staff: { tools: ["say"] },
    guests: {
      tools: ["say", "weather"],
      authorizer: { jwt: { discoveryUrl: DISCOVERY_URL, allowedClients: ["app"] } },
      policies: [
        { allow: ["*"], anyone: true },
        'forbid (principal, action in AgentCore::Action::"say", resource) when { principal.hasTag("muted") };',
      ],
    },
  },
  memory: { chat: { strategies: ["semantic"] } },
  browsers: { web: {} },
  agents: { bot: { path: "bot", gateway: "staff", memory: "chat", browser: "web" } },
};

const memoriesIn = (resources) => resources.flatMap(({ type, id }) => (type.includes("AgentcoreMemory") ? [id] : []));

/** Ids are never given twice, so a memory or strategy that was made again counts as lost. */
async function assertKept(project, ids) {
  const present = memoriesIn((await project.cloud()).store.all());
  for (const id of ids) assert.ok(present.includes(id), `${id} was lost`);
  return present;
}

/** Kills `up` and the cloud with it, as soon as the cloud has this many resources. */
async function killUpAt(project, count) {
  const child = project.start(UP, { detached: true, stdio: "ignore" });
  const ended = once(child, "exit");
  // The record has one line beside those of its resources.
  while (child.exitCode === null && recordOf(project).length <= count) await sleep(2);
  assert.equal(child.exitCode, null, "up ended before it could be killed");
  process.kill(-child.pid, "SIGKILL");
  await ended;
}

/** The steps of docs/troubleshooting.md. Gives the memories that Pulumi knew of, and counts of its pending creates. */
async function recover(project) {
  await project.succeed("cancel", "--yes");
  const { resources = [], pending_operations: pending = [] } = await project.exportState();
  const cloud = await project.cloud();
  const unreported = pending.flatMap(({ resource: { urn, type } }) =>
    cloud.store.ofType(type).filter(({ name }) => urn.endsWith(`::${name}`)),
  );
  for (const { type, id } of unreported) cloud.delete(type, id);
  if (pending.length > 0) await project.succeed("refresh", "--yes", "--skip-preview", "--clear-pending-creates");
  return { memories: memoriesIn(resources), pending: pending.length, unreported: unreported.length };
}

describe("an interrupted deployment of a full stack", function () {
  if (IS_FULL) this.timeout(0);

  it("converges after its creates have failed one by one", async () => {
    const project = await projectWith(TREE);
    let memories = [];
    const all = (await freshStore(TREE)).all().map(keyOf);
    const doomed = new Set(IS_FULL ? all : all.filter((key) => /MemoryStrategy|:AgentcoreAgentRuntime:/.test(key)));
    const total = doomed.size;
    let updates = 0;
    // Whatever has not failed yet is doomed, so that nothing slips through beside the create whose turn it is.
    for (; doomed.size > 0; updates++) {
      const { status, output } = await project.local(...UP, "--parallel", "1", {
        env: { AGENTCORE_LOCAL_FAIL_CREATE: [...doomed].join() },
      });
      const failed = [...doomed].filter((key) => output.includes(`creation of ${key}.\n`));
      assert.ok(status === 1 && failed.length > 0, output);
      for (const key of failed) doomed.delete(key);
      memories = await assertKept(project, memories);
    }
    await project.succeed(...UP);
    await assertKept(project, memories);
    await assertConverged(project, TREE);
    await assertAllTracked(project);
    console.log(`      ${total} of ${all.length} creates failed, in ${updates} updates`);
  });

  for (let seed = SEED; seed < SEED + (IS_FULL ? 3 : 1); seed++) {
    it(`converges after it was killed (seed ${seed})`, async () => {
      const project = await projectWith(TREE);
      const total = (await freshStore(TREE)).all().length;
      const points = fc.sample(fc.noBias(fc.integer({ min: 1, max: total - 3 })), { seed, numRuns: IS_FULL ? 3 : 1 });
      const memories = [];
      for (const point of points.sort((a, b) => a - b)) {
        const existing = (await project.cloud()).store.all().length;
        await killUpAt(project, Math.min(Math.max(point, existing + 1), total));
        const { pending, unreported, ...known } = await recover(project);
        memories.push(...known.memories);
        console.log(
          `      killed at ${point} of ${total} resources: ${pending} pending, ${unreported} of them created`,
        );
      }
      await project.succeed(...UP);
      await assertKept(project, memories);
      await assertConverged(project, TREE);
      await assertAllTracked(project);
    });
  }
});
