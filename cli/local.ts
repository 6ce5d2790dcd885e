import { Failure } from "./failure";
import { parseInvocation } from "./local/arguments";
import { isolatedEnvironment } from "./local/environment";
import { localPaths } from "./local/paths";
import { readProject } from "./local/project";
import { blockedProviders, namingUnsimulated } from "./local/providers";
import { runPulumi } from "./local/pulumi";
import { MINIMUM_VERSION, pulumiProblem } from "./local/pulumi-version";
import { ensureStack } from "./local/stack";

/** Runs the Pulumi CLI on this folder's project, with a stack, a backend and a cloud that all live in that folder. */
export async function local(args: string[]): Promise<void> {
  const { command, rest, takesConfigFile, avoidsProject, runsProviders } = parseInvocation(args);
  const project = readProject(process.cwd());
  const paths = localPaths(project.folder);
  const env = isolatedEnvironment(process.env, paths);
  const problem = pulumiProblem("pulumi", env);
  if (problem) {
    throw new Failure(`${problem}. Install ${MINIMUM_VERSION} or later: https://www.pulumi.com/docs/install/`);
  }
  ensureStack(project.name, paths, env);

  const start = [command, ...(takesConfigFile ? ["--config-file", paths.config] : [])];
  if (!runsProviders) {
    const folder = avoidsProject ? paths.root : project.folder;
    process.exitCode = (await runPulumi([...start, ...rest], folder, env)) ? 0 : 1;
    return;
  }

  const { serveLocalCloud } = await import("./local/cloud.js");
  const providers = await serveLocalCloud(project);
  try {
    // The engine takes the first entry of a name, so a simulated provider wins over the project's own copy of it.
    const PULUMI_DEBUG_PROVIDERS = [providers.debugProviders, ...blockedProviders(project)].join(",");
    const succeeded = await namingUnsimulated((eventLog) =>
      runPulumi([...start, "--event-log", eventLog, ...rest], project.folder, { ...env, PULUMI_DEBUG_PROVIDERS }),
    );
    process.exitCode = succeeded ? 0 : 1;
  } finally {
    await providers.close();
  }
}
