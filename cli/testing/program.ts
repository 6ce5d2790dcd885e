import { setImmediate } from "node:timers/promises";
import { setMocks } from "@pulumi/pulumi/runtime/mocks";
import * as state from "@pulumi/pulumi/runtime/state";
import { LocalCloud } from "../../local/cloud";
import { mocksFor } from "../../local/mocks";
import { untilRegistered } from "../../provider/registration";
import { catchingRejections } from "../../provider/rejections";

// The Automation API runs inline programs with this, which the SDK leaves out of its declarations.
const { withLocalStorage } = state as unknown as { withLocalStorage<Value>(run: () => Value): Value };

export interface ProgramOptions {
  project: string;
  stack: string;
  region?: string;
}

/** Runs a deployment so that it fails when one of its Outputs is rejected, which is how Pulumi reports a refusal. */
export type Watch = <Value>(deploy: () => Promise<Value>) => Promise<Value>;

/** Gives each run Pulumi's state to itself. */
const isolated: Watch = (deploy) => catchingRejections(() => withLocalStorage(deploy));

/** For a process that does nothing else. It saves following every promise back to its run. */
export const alone: Watch = (deploy) =>
  new Promise((resolve, reject) => {
    process.on("unhandledRejection", reject);
    deploy()
      .then((value) => setImmediate(value))
      .then(resolve, reject);
  });

/** Deploys a Pulumi program to a new local cloud in memory. */
export function deployProgram<Result>(
  program: () => Result | Promise<Result>,
  { project, stack, region }: ProgramOptions,
  watch: Watch = isolated,
): Promise<{ cloud: LocalCloud; result: Result }> {
  const cloud = LocalCloud.open({ place: { region } });
  return watch(async () => {
    await setMocks(mocksFor(cloud), project, stack);
    return { cloud, result: await untilRegistered(program) };
  });
}
