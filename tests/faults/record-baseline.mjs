// Records what today's code deploys, as the state that later versions must take over. See docs/reliability.md.
import fs from "node:fs";
import { localCloudFile } from "../../dist/cli/local/paths.js";
import { writeFiles } from "../support/folders.mjs";
import { baselineFolder, EXAMPLES, projectOf } from "./baseline.mjs";

/** What tells of the machine and the moment, and has no say in a preview. */
const INCIDENTAL = ["sourcePosition", "stackTrace", "created", "modified", "metadata"];

const essence = (object) => Object.fromEntries(Object.entries(object).filter(([key]) => !INCIDENTAL.includes(key)));

for (const example of EXAMPLES) {
  const project = await projectOf(example);
  await project.up();
  const { resources, ...deployment } = await project.exportState();
  const state = { version: 3, deployment: { ...essence(deployment), resources: resources.map(essence) } };
  writeFiles(baselineFolder(example), {
    // A line for each resource, so that a new recording can be reviewed.
    "state.json": `${JSON.stringify(state).replaceAll('{"urn":', '\n{"urn":')}\n`,
    "cloud.jsonl": fs.readFileSync(localCloudFile(project.folder)),
  });
  console.log(`${example}: ${resources.length} resources`);
}
