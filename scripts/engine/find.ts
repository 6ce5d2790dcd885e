import path from "node:path";
import spawn from "cross-spawn";
import { MINIMUM_VERSION, pulumiProblem } from "../../cli/local/pulumi-version";
import { cachePath, isCached } from "./cache";
import { buildWithGo, PINNED_ENGINE } from "./go-build";
import { withLaunchers } from "./launchers";

/** The folder of a usable Pulumi CLI: the one on PATH, else one built with Go, else one from Pulumi's installer. */
export async function findEngine(): Promise<string> {
  const environment = { ...process.env, PULUMI_SKIP_UPDATE_CHECK: "true" };
  const installed = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.resolve(folder))
    .find((folder) => pulumiProblem(path.join(folder, "pulumi"), environment) === undefined);
  if (installed) return installed;

  const hasGo = (): boolean => spawn.sync("go", ["version"]).status === 0;
  if (isCached(PINNED_ENGINE.name) || hasGo()) return withLaunchers(await buildWithGo(PINNED_ENGINE));
  return install();
}

async function install(): Promise<string> {
  const { PulumiCommand } = await import("@pulumi/pulumi/automation/index.js");
  const { SemVer } = await import("semver");
  const root = cachePath(`installed-${MINIMUM_VERSION}`);
  const { command } = await PulumiCommand.install({ root, version: new SemVer(MINIMUM_VERSION) });
  return path.dirname(command);
}
