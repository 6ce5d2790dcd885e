import type { Invocation, Worker } from "./worker";

const MAX_WORKERS = 16;
/** A burst of quick calls is over sooner on the warm workers than a crowd of new ones could start. */
const MAX_STARTING = 2;
const MAX_WAITING = 10_000;
const IDLE_MS = 5 * 60_000;

interface Job {
  invocation: Invocation;
  resolve(payload: string): void;
  reject(error: unknown): void;
}

/** The processes of one version of a function, and the invocations that wait for one. */
export class Pool {
  private readonly waiting: Job[] = [];
  private readonly idle: { worker: Worker; timer: NodeJS.Timeout }[] = [];
  private starting = 0;
  private busy = 0;
  private onDrained?: () => void;

  constructor(private readonly startWorker: () => Promise<Worker>) {}

  invoke(invocation: Invocation): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.waiting.length >= MAX_WAITING) throw new Error("TooManyRequestsException: Rate Exceeded.");
      this.waiting.push({ invocation, resolve, reject });
      this.dispatch();
    });
  }

  /** Finishes what it was given, then ends its processes. */
  retire(onDrained: () => void): void {
    this.onDrained = onDrained;
    this.dispatch();
  }

  private dispatch(): void {
    while (this.waiting.length > 0 || this.onDrained) {
      const resting = this.idle.pop();
      if (!resting) break;
      clearTimeout(resting.timer);
      const job = resting.worker.isAlive ? this.waiting.shift() : undefined;
      if (job) void this.run(resting.worker, job);
      else resting.worker.stop();
    }
    while (this.starting < Math.min(this.waiting.length, MAX_STARTING, MAX_WORKERS - this.busy)) void this.grow();
    if (this.starting + this.busy === 0) this.onDrained?.();
  }

  private async grow(): Promise<void> {
    this.starting++;
    let worker: Worker | undefined;
    try {
      worker = await this.startWorker();
      await worker.ready;
      this.rest(worker);
    } catch (error) {
      worker?.stop();
      // Code that does not load would fail each of them in turn.
      for (const job of this.waiting.splice(0)) job.reject(error);
    }
    this.starting--;
    this.dispatch();
  }

  private async run(worker: Worker, job: Job): Promise<void> {
    this.busy++;
    try {
      job.resolve(await worker.invoke(job.invocation));
    } catch (error) {
      job.reject(error);
    }
    this.busy--;
    this.rest(worker);
    this.dispatch();
  }

  private rest(worker: Worker): void {
    if (worker.isAlive) this.idle.push({ worker, timer: setTimeout(() => worker.stop(), IDLE_MS).unref() });
  }
}
