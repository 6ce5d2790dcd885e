import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import { setMocks } from "@pulumi/pulumi/runtime/mocks";
import * as settings from "@pulumi/pulumi/runtime/settings";
import * as state from "@pulumi/pulumi/runtime/state";
import { LocalCloud } from "../../local/cloud";
import { mocksFor } from "../../local/mocks";

// The Automation API runs inline programs with these two, which the SDK leaves out of its declarations.
const { waitForRPCs } = settings as unknown as { waitForRPCs(): Promise<void> };
const { withLocalStorage } = state as unknown as { withLocalStorage(run: () => Promise<void>): Promise<void> };

export interface ProgramOptions {
  project: string;
  stack: string;
  region?: string;
}

/** Holds the function that fails the program whose code is running. */
const failures = new AsyncLocalStorage<(error: unknown) => void>();
let isIntercepting = false;

/**
 * Pulumi reports a refused resource by rejecting Outputs that nobody awaits, and a test runner's listener would end the
 * run on those. So a program's rejections are taken before any listener sees them. All others go their usual way.
 */
function interceptRejections(): void {
  if (isIntercepting) return;
  isIntercepting = true;
  const emit = process.emit.bind(process) as (event: string, ...args: unknown[]) => boolean;
  process.emit = ((event: string, ...args: unknown[]): boolean => {
    const fail = event === "unhandledRejection" ? failures.getStore() : undefined;
    fail?.(args[0]);
    return fail !== undefined || emit(event, ...args);
  }) as typeof process.emit;
}

/** Deploys a Pulumi program to a new local cloud in memory. Each run has Pulumi's state to itself. */
export function deployProgram<Result>(
  program: () => Result | Promise<Result>,
  { project, stack, region }: ProgramOptions,
): Promise<{ cloud: LocalCloud; result: Result }> {
  interceptRejections();
  const cloud = LocalCloud.open({ place: { region } });
  return new Promise((resolve, reject) => {
    const run = async (): Promise<void> => {
      await setMocks(mocksFor(cloud), project, stack);
      const result = await program();
      await waitForRPCs();
      // Node tells of rejections only once this turn's promises have run.
      await setImmediate();
      resolve({ cloud, result });
    };
    failures.run(reject, () => withLocalStorage(run).catch(reject));
  });
}
