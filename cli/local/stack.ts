import fs from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { Failure } from "../failure";
import { type LocalPaths, STACK } from "./paths";

/** Creates the project's local stack, unless it is there already. */
export function ensureStack(project: string, paths: LocalPaths, env: NodeJS.ProcessEnv): void {
  // Pulumi keeps a stack's config file beside the project file, so the stack gets a project file of its own.
  const projectFile = path.join(paths.root, "Pulumi.yaml");
  const content = JSON.stringify({ name: project, runtime: "yaml" });
  if (!fs.existsSync(projectFile) || fs.readFileSync(projectFile, "utf8") !== content) {
    fs.mkdirSync(paths.root, { recursive: true });
    fs.writeFileSync(path.join(paths.root, "..", ".gitignore"), "*\n");
    fs.writeFileSync(projectFile, content);
  }
  if (fs.existsSync(path.join(paths.backend, ".pulumi", "stacks", project, `${STACK}.json`))) return;

  fs.mkdirSync(paths.backend, { recursive: true });
  const args = ["stack", "init", STACK, "--no-select", "--non-interactive"];
  const { status, stderr } = spawn.sync("pulumi", args, { cwd: paths.root, env, encoding: "utf8" });
  if (status !== 0) throw new Failure(`could not create the local stack: ${stderr.trim().replace(/^error: /, "")}`);
}
