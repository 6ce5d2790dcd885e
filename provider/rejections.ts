import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";

type Emit = (this: unknown, event: string, ...args: unknown[]) => boolean;

interface Task {
  /** Absent once it has succeeded. */
  fail?: (error: unknown) => void;
}

/** Holds the task whose code is running. */
const tasks = new AsyncLocalStorage<Task>();
/** A failed task can go on rejecting for as long as any of its promises exists. */
const failedTasks = new FinalizationRegistry(() => release());
let holders = 0;
let restore: () => void;

/** A listener would not do: a test runner's or Pulumi's own would still see the rejection, and end the run. */
function hold(): void {
  if (holders++ > 0) return;
  const emitter = process as unknown as { emit: Emit };
  const original = emitter.emit;
  const wrapper: Emit = function (event, ...args) {
    const fail = event === "unhandledRejection" ? tasks.getStore()?.fail : undefined;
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

/**
 * Runs a task, which also fails if any of its promises is rejected unhandled. That is how a fault in an Output's value
 * shows, after its component's constructor has returned. Other code's rejections pass as usual.
 */
export async function catchingRejections<Result>(work: () => Promise<Result>): Promise<Result> {
  const task: Task = {};
  const failure = new Promise<never>((_, reject) => (task.fail = reject));
  // Node tells of rejections only once this turn's promises have run.
  const run = async (): Promise<Result> => setImmediate(await work());
  hold();
  try {
    const result = await Promise.race([failure, tasks.run(task, run)]);
    task.fail = undefined;
    release();
    return result;
  } catch (error) {
    failedTasks.register(task, undefined);
    throw error;
  }
}
