import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { startDev, until } from "../support/dev.mjs";
import { codeBlocks } from "../support/docs.mjs";
import { writeFiles } from "../support/folders.mjs";
import { internet } from "../support/internet.mjs";
import { chatModel, invocation, offered, postJson } from "../support/models.mjs";
import { skillText } from "./support.mjs";

describe("a harness under dev", () => {
  it("answers the manual's request, and follows a change to a skill's file", async () => {
    const model = await internet(chatModel);
    const harness = { model: { name: "scripted", provider: "openai", apiBase: model.origin }, skills: "./tea" };
    const files = { "tea/SKILL.md": skillText("tea"), "tea/assets/menu.txt": "Oolong" };
    const dev = await startDev(
      { ...files, "ai.yml": { ai: { agents: { helper: { harness } } } } },
      { args: ["--no-auth"] },
    );
    try {
      const { origin } = new URL(dev.served().agents[0].url);
      const invoke = (body) => postJson(`${origin}/agents/helper/harness/invoke`, body);
      const body = JSON.parse(codeBlocks("docs/harness.md", "json")[0].code);
      assert.equal((await invoke(body)).output, `Heard: ${body.prompt}`);
      assert.deepEqual(offered(model.requests[0]).slice(0, 2), ["web_fetch", "get_city_weather"]);
      const weather = await invoke({ ...body, prompt: 'call get_city_weather {"city":"Beijing"}' });
      assert.match(weather.output, /Sunny, 25°C/);

      writeFiles(dev.folder, { "tea/assets/menu.txt": "Sencha" });
      const readMenu = invocation('call load_skill_resource {"skill_name":"tea","path":"assets/menu.txt"}');
      await until(async () => (await invoke(readMenu)).output?.includes("Sencha"));
    } finally {
      await dev.stop();
      model.close();
    }
  });
});
