import type { Readable } from "node:stream";

/** Hands over each line of a stream. An unfinished line is handed over once it passes `limit`, to bound memory. */
export function readLines(stream: Readable, limit: number, onLine: (line: string) => void): void {
  let unfinished = "";
  const flush = (): void => {
    const line = unfinished;
    unfinished = "";
    if (line) onLine(line);
  };
  stream.setEncoding("utf8").on("end", flush);
  stream.on("data", (chunk: string) => {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) flush();
      unfinished += piece;
    }
    if (unfinished.length > limit) flush();
  });
}
