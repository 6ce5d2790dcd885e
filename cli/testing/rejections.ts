import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";

type Emit = (this: unknown, event: string, ...args: unknown[]) => boolean;
type Fail = (error: unknown) => void;

/** Holds the function that fails the task whose code is running. */
const tasks = new AsyncLocalStorage<Fail>();
/** A failed task can go on rejecting for as long as any of its promises exists. */
const failedTasks = new FinalizationRegistry(() => release());
let holders = 0;
let restore: () => void;

/** A listener would not do: a test runner's own would still see the rejection, and end the run. */
function hold(): void {
  if (holders++ > 0) return;
  const emitter = process as unknown as { emit: Emit };
  const original = emitter.emit;
  const wrapper: Emit = function (event, ...args) {
    const fail = event === "unhandledRejection" ? tasks.getStore() : undefined;
    fail?.(args[0]);
    return fail !== undefined || original.call(this, event, ...args);
  };
  emitter.emit = wrapper;
  restore = () => {
    if (emitter.emit === wrapper) emitter.emit = original;
    tasks.disable();
  };
}

function release(): void {
  if (--holders === 0) restore();
}

/** Runs a task, which also fails if any of its promises is rejected unhandled. Other code's rejections pass as usual. */
export async function catchingRejections<Result>(task: () => Promise<Result>): Promise<Result> {
  let fail!: Fail;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  // Node tells of rejections only once this turn's promises have run.
  const run = async (): Promise<Result> => setImmediate(await task());
  hold();
  try {
    const result = await Promise.race([failure, tasks.run(fail, run)]);
    release();
    return result;
  } catch (error) {
    failedTasks.register(fail, undefined);
    throw error;
  }
}
