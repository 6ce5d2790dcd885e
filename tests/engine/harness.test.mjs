import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, it } from "mocha";
import { DEVELOPER_CREDENTIALS, serve } from "../../dist/local/serve/index.js";
import { exampleProject } from "../support/engine.mjs";
import { internet } from "../support/internet.mjs";
import { signingFetch } from "../support/mcp.mjs";
import { bedrockModel, offered, postJson } from "../support/models.mjs";

describe("a harness under the engine", () => {
  let bedrock;
  before(async () => (bedrock = await internet(bedrockModel)));
  after(() => bedrock.close());

  it("deploys the example with its keys encrypted, changes nothing twice, and signs for its model and gateway", async () => {
    const project = await exampleProject("examples/harness");
    const tree = fs.readFileSync(path.join(project.folder, "ai.yml"), "utf8");
    project.write({ "ai.yml": tree.replace(/( +)name: .*/, `$&\n$1apiBase: ${bedrock.origin}`) });
    const env = { AK: "volc-access", SK: "volc-secret" };
    await project.up({ env });
    assert.doesNotMatch(JSON.stringify(await project.exportState()), /volc-access|volc-secret/);
    assert.deepEqual(await project.up({ env }), {});

    const plane = await serve((await project.cloud()).store);
    try {
      const prompt = 'call web___get_city_weather {"city":"Beijing"}';
      const send = signingFetch(DEVELOPER_CREDENTIALS);
      const { output, error } = await postJson(`${plane.agentUrl("helper")}/invocations`, { prompt }, { send });
      assert.match(error ?? output, /Sunny, 25°C/);
    } finally {
      await plane.close();
    }
    const [request] = bedrock.requests;
    assert.match(request.url, /\/model\/us\.anthropic\.claude-sonnet-4-5-20250929-v1%3A0\/converse$/);
    assert.match(request.headers.authorization, /^AWS4-HMAC-SHA256 .*\/us-east-1\/bedrock\/aws4_request/);
    assert.deepEqual(request.body.system, [{ text: "Answer briefly." }]);
    assert.deepEqual(offered(request).sort(), ["web___get_city_weather", "web___web_fetch", "web_search"]);
    await project.destroy();
    assert.deepEqual((await project.cloud()).store.all(), []);
  });
});
