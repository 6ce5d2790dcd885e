import spawn from "cross-spawn";
import coerce from "semver/functions/coerce";

/** The first engine whose error hooks the components can rely on. */
export const MINIMUM_VERSION = "3.246.0";

/** Why this command is no usable Pulumi CLI, if it is none. */
export function pulumiProblem(command: string, env: NodeJS.ProcessEnv): string | undefined {
  const { error, stdout } = spawn.sync(command, ["version"], { env, encoding: "utf8" });
  if (error) return "there is no `pulumi` on PATH";
  const version = coerce(stdout);
  if (!version) return "the `pulumi` on PATH does not report a version";
  return version.compare(MINIMUM_VERSION) < 0 ? `the \`pulumi\` on PATH is version ${version}` : undefined;
}
