import { findEngine } from "./find";
import { actionlint, engineWithPython, newestEngine } from "./variants";

const VARIANTS: Record<string, () => Promise<string>> = {
  "--actionlint": actionlint,
  "--python": engineWithPython,
  "--newest": newestEngine,
};
const setUp = VARIANTS[process.argv[2] ?? ""] ?? findEngine;

setUp().then(console.log, (error: Error) => {
  console.error(`error: could not set up ${setUp === actionlint ? "actionlint" : "the Pulumi CLI"}: ${error.message}`);
  process.exitCode = 1;
});
