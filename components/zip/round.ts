import { setImmediate } from "node:timers/promises";
import type { SourceCode } from "../../tree/source-code";

/**
 * The zips that were asked for in one turn of the event loop. They share their work, and none of it starts before the
 * last has joined, so nobody is given a file as it was before they asked.
 */
export class Round {
  static #open: Round | undefined;
  readonly #results = new Map<string, unknown>();
  readonly #ids = new Map<object, number>();
  readonly #closed = setImmediate().then(() => (Round.#open = undefined));

  static async join(): Promise<Round> {
    const round = (Round.#open ??= new Round());
    await round.#closed;
    return round;
  }

  /** Does the work for a key once. The key must be made of JSON values. */
  once<T>(key: readonly unknown[], work: () => T): T {
    const text = JSON.stringify(key);
    if (!this.#results.has(text)) this.#results.set(text, work());
    return this.#results.get(text) as T;
  }

  /** Stands in for a large object in a key. */
  idOf(object: object): number {
    if (!this.#ids.has(object)) this.#ids.set(object, this.#ids.size);
    return this.#ids.get(object) as number;
  }
}

/** One zip in the making. */
export interface Job {
  source: SourceCode;
  round: Round;
  progress(message: string): void;
}

/** Makes a gate that lets `width` tasks run at a time. */
export function lanes(width: number): <T>(task: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running < width) running++;
    else await new Promise<void>((resume) => waiting.push(resume));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}
