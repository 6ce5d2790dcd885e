import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { mermaid } from "../../dist/cli/mermaid.js";
import { run } from "../support/cli.mjs";
import { folderWith } from "../support/folders.mjs";
import { CODE, ECHO, tool } from "../support/trees.mjs";

describe("plan --format mermaid", () => {
  it("draws callers, agents, gateways, tools and credentials, and no secret", async () => {
    const ai = {
      credentials: { key: { apiKey: "hunter2" } },
      tools: {
        echo: tool(),
        ask: { agent: "expert" },
        docs: { mcp: "https://docs.example.com/mcp", credentials: { type: "API_KEY", provider: "key" } },
      },
      gateways: { open: { authorizer: "NONE", tools: ["echo"] }, staff: { tools: ["echo", "docs", "ask"] } },
      agents: { bot: { gateway: "staff" }, expert: { protocol: "MCP" } },
    };
    const folder = folderWith({ ...CODE, "ai.yml": { functions: { echo: ECHO }, ai } });
    const { stdout, stderr } = await run(folder, ["plan", "--format", "mermaid"]);
    const labels = Object.fromEntries(
      [...stdout.matchAll(/^ {2}(n\d+)[[({]+"([^"<]+)/gm)].map(([, id, text]) => [id, text]),
    );
    const edges = [...stdout.matchAll(/(n\d+) -->\S* (n\d+)/g)].map(
      ([, from, to]) => `${labels[from]} > ${labels[to]}`,
    );
    assert.deepEqual(
      edges.sort(),
      [
        "Agent bot > Gateway staff",
        "Anyone > Gateway open",
        "Gateway open > Tool echo",
        "Gateway staff > Tool ask",
        "Gateway staff > Tool docs",
        "Gateway staff > Tool echo",
        "IAM principals with a grant > Agent bot",
        "IAM principals with a grant > Agent expert",
        "IAM principals with a grant > Gateway staff",
        "Tool ask > Agent expert",
        "Tool docs > Credential key",
      ],
      stderr,
    );
    assert.doesNotMatch(stdout, /hunter2/);
  });

  it("keeps any key as text", () => {
    const keys = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.constant('"}} --> x\n%%{init}%% <b>`#quot;'));
    const staysText = (key) => {
      const [, node] = mermaid({ agents: [], gateways: [{ key, tools: [], authorizer: { type: "NONE" } }] }).split(
        "\n",
      );
      const [, label] = /^ {2}n0\{\{"Gateway ((?:[\p{L}\p{N} .,_-]|#\d+;)*)<br>NONE"\}\}$/u.exec(node);
      assert.equal(
        label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code)),
        key,
      );
    };
    fc.assert(fc.property(keys, staysText), { seed: 8 });
  });
});
