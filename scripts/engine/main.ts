import { findEngine } from "./find";

findEngine().then(console.log, (error: Error) => {
  console.error(`error: could not set up the Pulumi CLI: ${error.message}`);
  process.exitCode = 1;
});
