import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { COMMAND } from "../support/cli.mjs";

const SETTINGS = {
  // If the command is missing, npx must fail rather than fetch a package of that name.
  npm_config_yes: "false",
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

/** Runs a script whose every command must succeed, and gives what it printed. */
export async function runShell(cwd, script, env = {}) {
  const options = { cwd, env: { ...process.env, ...SETTINGS, ...env }, maxBuffer: Infinity };
  const running = promisify(execFile)("bash", ["-e", "-o", "pipefail", "-c", script], options);
  running.child.stdin.end();
  return (await running.catch((error) => assert.fail(error.message + error.stdout))).stdout;
}

/** What the shell would pass to `program` for this one command, for a test that must start it in its own way. */
export async function argumentsOf(program, command) {
  assert.match(command, new RegExp(`^${program} [^\\n;&|]+\\n?$`));
  return (await runShell(undefined, `printf '%s\\0' ${command}`)).split("\0").slice(1, -1);
}

/** Lets npx find `pulumi-agentcore` in a folder, as installing the package does. */
export function linkCommand(folder) {
  fs.mkdirSync(path.join(folder, "node_modules/.bin"), { recursive: true });
  fs.symlinkSync(COMMAND, path.join(folder, "node_modules/.bin/pulumi-agentcore"));
}
