import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { describe, it } from "mocha";
import { BUILTINS, missingSettings } from "../../dist/runtime/catalogue/index.js";
import { run } from "../support/cli.mjs";
import { deploy } from "../support/deploy.mjs";
import { folderWith, repository } from "../support/folders.mjs";
import { assertProblems, read } from "../support/trees.mjs";

const KEYS = { VOLCENGINE_ACCESS_KEY: "ak", VOLCENGINE_SECRET_KEY: "sk" };

const readEntry = (web) => read({ tools: { web } });

describe("builtin in a tree", () => {
  it("takes names in a text or a list, each once", async () => {
    for (const builtin of [" get_city_weather, web_fetch,,web_fetch", ["web_fetch", "get_city_weather"]]) {
      const { store } = await deploy({ tools: { web: { builtin } } });
      const [{ state }] = store.ofType("aws:lambda/function:Function");
      assert.equal(state.environment.variables.TOOLS, "web_fetch,get_city_weather");
    }
  });

  it("refuses an unknown name with a suggestion, and an empty list", () => {
    assertProblems(readEntry({ builtin: "Web_Fetch" }), { "tools.web.builtin": /Did you mean "web_fetch"/ });
    assertProblems(readEntry({ builtin: " , " }), { "tools.web.builtin": /names no tool/ });
  });

  it("names the settings that a tool lacks", () => {
    assertProblems(readEntry({ builtin: "run_code", secrets: { VOLCENGINE_ACCESS_KEY: "ak" } }), {
      "tools.web": /run_code needs AGENTKIT_TOOL_ID_SCRIPT or AGENTKIT_TOOL_ID, and VOLCENGINE_ACCESS_KEY \+ VOLC/,
    });
    assertProblems(readEntry({ builtin: "web_search", environment: { CLOUD_PROVIDER: "byteplus" }, secrets: KEYS }), {
      "tools.web": /web_search needs BYTEPLUS_WEB_SEARCH_API_KEY/,
    });
    const secrets = { MODEL_AGENT_API_KEY: pulumi.secret("key") };
    assert.deepEqual(readEntry({ builtin: "link_reader, image_edit", secrets }).problems, []);
  });

  it("refuses settings that clash or do not fit, and warns of a key in plain sight", () => {
    const environment = { TOOLS: "x", AWS_REGION: "x", TWICE: "x", MODEL_AGENT_API_KEY: "x" };
    const result = readEntry({ builtin: "web_fetch", environment, secrets: { TWICE: "x".repeat(70_000) } });
    assertProblems(result, {
      "tools.web.environment.TOOLS": /set for you/,
      "tools.web.environment.AWS_REGION": /Lambda sets/,
      "tools.web.environment.TWICE": /in secrets too/,
      "tools.web.secrets": /64 KB/,
    });
    assertProblems(result, { "tools.web.environment.MODEL_AGENT_API_KEY": /Move it to secrets/ }, "warning");
  });
});

describe("the catalogue", () => {
  it("is what the builtins command lists", async () => {
    const folder = folderWith();
    assert.match((await run(folder, ["builtins"])).stdout, /^vesearch\n.+\n {2}Needs TOOL_VESEARCH_ENDPOINT$/m);
    const listed = JSON.parse((await run(folder, ["builtins", "--json"])).stdout);
    assert.equal(listed.length, 13);
    assert.deepEqual(listed.find(({ name }) => name === "link_reader").needs, [
      [["MODEL_AGENT_API_KEY"], Object.keys(KEYS)],
    ]);
  });

  it("is the manual's table", () => {
    const page = fs.readFileSync(path.join(repository, "docs/builtin-tools.md"), "utf8");
    const rows = page.match(/^\| `[a-z_]+` .*$/gm).map((row) => row.replace(/`/g, "").replace(/ +/g, " "));
    const needs = (tool) =>
      missingSettings(tool, {}).join("; ").replaceAll(Object.keys(KEYS).join(" + "), "access keys") || "nothing";
    assert.deepEqual(
      rows,
      BUILTINS.map((tool) => `| ${tool.name} | ${tool.description} | ${needs(tool)} | ${tool.seconds} |`),
    );
  });
});
