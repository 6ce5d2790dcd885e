import { once } from "node:events";
import type { Settings } from "../catalogue";
import type { SaveFile } from "../files";
import type { Network } from "../network";

/** Everything that a tool knows besides its arguments. */
export interface ToolContext {
  settings: Settings;
  /** Calls with the same three ids share a sandbox. */
  agent: string;
  user: string;
  session: string;
  saveFile: SaveFile;
  /** When the host needs the answer, in epoch milliseconds. The tool's own limit applies too. */
  deadline?: number;
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
  network?: Network;
}

/** One call in progress. Its signal aborts at its deadline. */
export interface Call extends ToolContext {
  deadline: number;
  signal: AbortSignal;
}

/** The same call, ending within `ms` at the latest. */
export function within(context: ToolContext, ms: number): Call {
  const left = Math.max(0, Math.ceil(Math.min(ms, (context.deadline ?? Infinity) - Date.now())));
  const timeout = new AbortController();
  const reason = new Error(`Timed out after ${Math.round(left / 100) / 10} s.`);
  // Node may collect an `AbortSignal.timeout` that only `AbortSignal.any` refers to, and then it never fires.
  setTimeout(() => timeout.abort(reason), left).unref();
  const signal = context.signal ? AbortSignal.any([context.signal, timeout.signal]) : timeout.signal;
  return { ...context, deadline: Date.now() + left, signal };
}

/** Gives up on work that does not heed the signal at every step. */
export async function untilAborted<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  signal.throwIfAborted();
  return Promise.race([work(), once(signal, "abort").then(() => Promise.reject(signal.reason))]);
}

export const secondsLeft = (call: Call): number => Math.floor((call.deadline - Date.now()) / 1000);
