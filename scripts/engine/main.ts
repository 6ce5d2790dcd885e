import { findEngine } from "./find";
import { engineWithPython, newestEngine } from "./variants";

const VARIANTS: Record<string, () => Promise<string>> = { "--python": engineWithPython, "--newest": newestEngine };
const setUp = VARIANTS[process.argv[2] ?? ""] ?? findEngine;

setUp().then(console.log, (error: Error) => {
  console.error(`error: could not set up the Pulumi CLI: ${error.message}`);
  process.exitCode = 1;
});
