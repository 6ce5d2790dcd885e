import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/**
 * Lambda supplies `@aws-sdk/*`, so zips leave it out. This moves a function's code one folder down, and links the
 * packages that the working directory can import into the folder above it, where Node looks after the zip's own.
 */
export function besideAwsSdk(code: string): { folder: string; taskRoot: string } {
  const folder = fs.mkdtempSync(`${code}-`);
  const taskRoot = path.join(folder, "task");
  fs.renameSync(code, taskRoot);
  const lookedIn = createRequire(path.resolve("index.js")).resolve.paths("@aws-sdk/client") ?? [];
  // The whole scope is linked, so that a package that is installed later is found too.
  const scope = lookedIn.map((modules) => path.join(modules, "@aws-sdk")).find((it) => fs.existsSync(it));
  fs.mkdirSync(path.join(folder, "node_modules"));
  fs.symlinkSync(
    scope ?? path.resolve("node_modules/@aws-sdk"),
    path.join(folder, "node_modules/@aws-sdk"),
    "junction",
  );
  return { folder, taskRoot };
}
