import Module from "node:module";

/** The SDK's serialiser for callbacks. It loads a TypeScript compiler and most of npm: over half of the SDK's start-up. */
const UNUSED = ["@pulumi/pulumi/runtime/closure/codePaths", "@pulumi/pulumi/runtime/closure/serializeClosure"];

/** Makes Pulumi's SDK cheaper in this command's own process, where it runs no program of the user's. Call it first. */
export function leanPulumi(): void {
  for (const name of UNUSED) {
    const file = require.resolve(name);
    require.cache[file] ??= Object.assign(new Module(file), { filename: file, loaded: true });
  }
  // The SDK captures a stack trace for every promise, and formats a whole one for every resource.
  Error.stackTraceLimit = 0;
  Error.prepareStackTrace = (error) => String(error);
}
