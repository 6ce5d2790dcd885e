import { setMocks } from "@pulumi/pulumi/runtime/mocks";
import * as settings from "@pulumi/pulumi/runtime/settings";
import * as state from "@pulumi/pulumi/runtime/state";
import { LocalCloud } from "../../local/cloud";
import { mocksFor } from "../../local/mocks";
import { catchingRejections } from "./rejections";

// The Automation API runs inline programs with these two, which the SDK leaves out of its declarations.
const { waitForRPCs } = settings as unknown as { waitForRPCs(): Promise<void> };
const { withLocalStorage } = state as unknown as { withLocalStorage<Value>(run: () => Value): Value };

export interface ProgramOptions {
  project: string;
  stack: string;
  region?: string;
}

/** Deploys a Pulumi program to a new local cloud in memory. Each run has Pulumi's state to itself. */
export function deployProgram<Result>(
  program: () => Result | Promise<Result>,
  { project, stack, region }: ProgramOptions,
): Promise<{ cloud: LocalCloud; result: Result }> {
  const cloud = LocalCloud.open({ place: { region } });
  const run = async (): Promise<{ cloud: LocalCloud; result: Result }> => {
    await setMocks(mocksFor(cloud), project, stack);
    const result = await program();
    await waitForRPCs();
    return { cloud, result };
  };
  // Pulumi reports a refused resource by rejecting Outputs that nobody awaits.
  return catchingRejections(() => withLocalStorage(run));
}
