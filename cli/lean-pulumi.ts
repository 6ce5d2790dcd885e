import Module from "node:module";

/** The SDK's serialiser for callbacks. It loads a TypeScript compiler and most of npm: over half of the SDK's start-up. */
const UNUSED = ["@pulumi/pulumi/runtime/closure/codePaths", "@pulumi/pulumi/runtime/closure/serializeClosure"];

/** Makes Pulumi's SDK cheaper in this command's own process, where it runs no program of the user's. Call it first. */
export function leanPulumi(): void {
  for (const name of UNUSED) {
    const file = require.resolve(name);
    require.cache[file] ??= Object.assign(new Module(file), { filename: file, loaded: true });
  }
  // To explain leaks, the SDK wraps each of its promises in two more, and keeps an error for it.
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It must load after the lines above.
  require("@pulumi/pulumi/runtime/debuggable").debuggablePromise = (promise: unknown): unknown => promise;
  // It also formats a whole stack trace for every resource.
  Error.stackTraceLimit = 0;
  Error.prepareStackTrace = (error) => String(error);
}
