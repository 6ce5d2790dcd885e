import assert from "node:assert/strict";
import { after, before, describe, it } from "mocha";
import { serve } from "../../dist/local/serve/index.js";
import { exampleProject } from "../support/engine.mjs";
import { internet } from "../support/internet.mjs";
import { callTool, connect } from "../support/mcp.mjs";

describe("built-in tools under the engine", () => {
  let ark;
  before(async () => (ark = await internet(() => ({ data: [{ b64_json: "dGVh" }] }))));
  after(() => ark.close());

  it("deploys the example with its key encrypted, changes nothing twice, and runs with a new key", async () => {
    const project = await exampleProject("examples/builtin-tools");
    const withKey = (key) => ({ env: { ARK_API_KEY: key, ARK_API_BASE: ark.origin } });
    await project.up(withKey("first-ark-key"));
    assert.doesNotMatch(JSON.stringify(await project.exportState()), /first-ark-key/);
    assert.deepEqual(await project.up(withKey("first-ark-key")), {});
    assert.deepEqual(await project.up(withKey("second-ark-key")), { replace: 1, update: 1 });

    const plane = await serve((await project.cloud()).store, { auth: false });
    try {
      const client = await connect(plane.gatewayUrl("default"));
      assert.deepEqual(await callTool(client, "web___get_city_weather", { city: "Wuhan" }), { result: "Humid, 26°C" });
      const tasks = [{ prompt: "tea", response_format: "b64_json" }];
      const { success_list } = await callTool(client, "studio___image_generate", { tasks });
      assert.equal(await (await fetch(success_list[0].task_0_image_0)).text(), "tea");
      assert.equal(ark.requests[0].headers.authorization, "Bearer second-ark-key");
      await client.close();
    } finally {
      await plane.close();
    }
    await project.destroy();
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});
