import fs from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { folderWith, repository } from "../support/folders.mjs";
import { modelText } from "../support/smithy.mjs";
import { CODE } from "../support/trees.mjs";

export const sampleText = (name) => fs.readFileSync(path.join(repository, "tests/fixtures/fuzz", name), "utf8");

export const FILE = load(sampleText("ai.yml"));
export const TREE = { ...FILE.ai, functions: FILE.functions };
export const OPENAPI = load(sampleText("openapi.yml"));
export const TOOLS = load(sampleText("tools.json"));

/** Holds what `TREE` names. */
export const sampleFolder = folderWith({
  ...CODE,
  "openapi.yml": OPENAPI,
  "tools.json": TOOLS,
  "library.smithy": modelText("library.smithy"),
});
