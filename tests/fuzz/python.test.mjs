import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { stringify } from "smol-toml";
import { PackagingError } from "../../dist/components/zip/packaging-error.js";
import { findRequirements } from "../../dist/components/zip/python/requirements.js";
import { folderWith, writeFiles } from "../support/folders.mjs";
import { garbled, mutate } from "./mutations.mjs";

const REQUIREMENTS = `# Pinned
-r base.txt
-c base.txt
--find-links lib
httpx[http2]>=0.27 ; python_version >= "3.10" \\
  --hash=sha256:00
-e ./lib[extra]
tool @ https://example.com/tool.whl
`;

const PROJECTS = {
  "a standard": {
    project: { dependencies: ["httpx[http2]>=0.27; os_name == 'posix'", "lib"] },
    tool: { uv: { sources: { lib: { path: "lib" } }, index: [{ url: "https://example.com/simple", default: true }] } },
  },
  "Poetry's": {
    tool: { poetry: { dependencies: { python: "^3.12", httpx: { version: "~0.27", extras: ["http2"] }, a: "*" } } },
  },
};

/** Gives lines to install or a message for the user, and never a crash. */
function isRead(root, files) {
  writeFiles(root, { "base.txt": "idna", "lib/pyproject.toml": "", ...files });
  try {
    const found = findRequirements({ source: { root, entry: "main.py" }, round: { once: (_key, make) => make() } });
    for (const line of found?.packages ?? []) assert.equal(typeof line, "string");
    return true;
  } catch (error) {
    if (error instanceof PackagingError) return false;
    throw error;
  }
}

/** TOML has no null. */
const tomlOf = (data) => stringify(JSON.parse(JSON.stringify(data, (_key, value) => value ?? "")));

describe("Python's dependencies are read or refused", () => {
  it("in a garbled requirements.txt", () => {
    const root = folderWith();
    const tokens = [
      "\n-r .\n",
      "\n-r lib\n",
      "\n-r requirements.txt\n",
      "\nfile://host/a\n",
      "\\\n",
      "[",
      ";",
      "@",
      "\0",
    ];
    assert.ok(isRead(root, { "requirements.txt": REQUIREMENTS }));
    const holds = fc.property(garbled(REQUIREMENTS, tokens), (text) => void isRead(root, { "requirements.txt": text }));
    fc.assert(holds, { seed: 1, numRuns: 300 });
  });

  for (const [name, project] of Object.entries(PROJECTS)) {
    it(`in ${name} pyproject.toml that is changed at random`, () => {
      const root = folderWith();
      const accepts = (data) => isRead(root, { "pyproject.toml": tomlOf(data) });
      assert.ok(accepts(project));
      for (let seed = 0; seed < 60; seed++) mutate(project, accepts, { seed, tries: 5 });
    });
  }
});
