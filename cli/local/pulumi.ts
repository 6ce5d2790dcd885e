import { once } from "node:events";
import spawn from "cross-spawn";

/** Runs the CLI on this terminal and says whether it succeeded. */
export async function runPulumi(args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const pulumi = spawn("pulumi", args, { cwd, env, stdio: "inherit" });
  // The terminal sends Ctrl-C to Pulumi too, and the local cloud must outlive it while it winds down.
  const wait = (): void => undefined;
  const cancel = (): boolean => pulumi.kill("SIGINT");
  process.on("SIGINT", wait).on("SIGTERM", cancel);
  try {
    const [status] = await once(pulumi, "close");
    return status === 0;
  } finally {
    process.off("SIGINT", wait).off("SIGTERM", cancel);
  }
}
