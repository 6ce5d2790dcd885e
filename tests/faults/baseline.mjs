import fs from "node:fs";
import path from "node:path";
import { exampleProject } from "../support/engine.mjs";
import { repository } from "../support/folders.mjs";

export const EXAMPLES = ["support-desk", "agents"];

/** Holds Pulumi's `state.json` and the local cloud's `cloud.jsonl`. */
export const baselineFolder = (example) => path.join(repository, "tests/fixtures/baseline", example);

export async function projectOf(example) {
  const project = await exampleProject(`examples/${example}`);
  const agent = path.join(project.folder, "agent");
  if (fs.existsSync(agent)) {
    fs.symlinkSync(path.join(repository, "node_modules"), path.join(agent, "node_modules"), "junction");
  }
  return project;
}
