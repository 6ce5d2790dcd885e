import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Duplex } from "node:stream";
import { MAX_PAYLOAD_BYTES } from "../http";
import { readLines } from "../processes/lines";

export interface Invocation {
  event: unknown;
  clientContext?: { custom: Record<string, string> };
  invokedFunctionArn: string;
}

/** Lambda gives a function this long to load, and then lets it go on loading in its own time. */
const INIT_SECONDS = 10;

/**
 * One process of a function, running one invocation at a time. Each invocation is a line of JSON on descriptor 3.
 * The process answers, first for loading the handler and then for each invocation, with `+<JSON>` or `-<error in base64>`.
 */
export class Worker {
  readonly ready: Promise<unknown>;
  isAlive = true;
  private readonly channel?: Duplex;
  private pending?: { resolve(payload: string): void; reject(error: Error): void; timer: NodeJS.Timeout };

  constructor(
    private readonly child: ChildProcess,
    private readonly timeoutSeconds: number,
  ) {
    this.ready = this.nextAnswer(INIT_SECONDS + timeoutSeconds);
    child.on("error", (error) => this.stop(`Runtime.InvalidEntrypoint: ${error.message}`));
    child.on("exit", (code, signal) =>
      this.stop(`Runtime.ExitError: Runtime exited with ${signal ? `signal ${signal}` : `status ${code}`}`),
    );
    if (child.pid === undefined) return;
    this.channel = child.stdio[3] as Duplex;
    // The process has died, and its exit says how.
    this.channel.on("error", () => {});
    readLines(this.channel, MAX_PAYLOAD_BYTES + 1, (line) => this.receive(line));
  }

  /** Resolves to the JSON that the handler returned. */
  async invoke(invocation: Invocation): Promise<string> {
    const deadline = Date.now() + this.timeoutSeconds * 1000;
    this.channel?.write(`${JSON.stringify({ ...invocation, awsRequestId: randomUUID(), deadline })}\n`);
    return this.nextAnswer(this.timeoutSeconds);
  }

  stop(reason = "The function was stopped."): void {
    this.isAlive = false;
    this.child.kill("SIGKILL");
    this.takePending()?.reject(new Error(reason));
  }

  private nextAnswer(seconds: number): Promise<string> {
    return new Promise((resolve, reject) => {
      const timeOut = (): void => this.stop(`Sandbox.Timedout: Task timed out after ${seconds.toFixed(2)} seconds`);
      this.pending = { resolve, reject, timer: setTimeout(timeOut, seconds * 1000) };
    });
  }

  private receive(line: string): void {
    const payload = line.slice(1);
    if (Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES) {
      this.stop("Function.ResponseSizeTooLarge: The function returned more than 6 MB");
    } else if (line.startsWith("+")) {
      this.takePending()?.resolve(payload);
    } else {
      this.takePending()?.reject(new Error(Buffer.from(payload, "base64").toString()));
    }
  }

  private takePending(): Worker["pending"] {
    const { pending } = this;
    this.pending = undefined;
    clearTimeout(pending?.timer);
    return pending;
  }
}
