import fs from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { Failure } from "../failure";
import { type LocalPaths, STACK } from "./paths";

/** Creates the project's local stack, unless it is there already. */
export function ensureStack(project: string, paths: LocalPaths, env: NodeJS.ProcessEnv): void {
  if (fs.existsSync(path.join(paths.backend, ".pulumi", "stacks", project, `${STACK}.json`))) return;

  fs.mkdirSync(paths.backend, { recursive: true });
  fs.writeFileSync(path.join(paths.root, "..", ".gitignore"), "*\n");
  // `stack init` writes the stack's config file beside the project file, so it gets a project file of its own.
  fs.writeFileSync(path.join(paths.root, "Pulumi.yaml"), JSON.stringify({ name: project, runtime: "yaml" }));
  const args = ["stack", "init", STACK, "--no-select", "--non-interactive"];
  const { status, stderr } = spawn.sync("pulumi", args, { cwd: paths.root, env, encoding: "utf8" });
  if (status !== 0) throw new Failure(`could not create the local stack: ${stderr.trim().replace(/^error: /, "")}`);
}
