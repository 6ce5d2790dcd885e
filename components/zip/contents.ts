import { readFileSync, statSync } from "node:fs";
import { sha256 } from "../names";
import { type Binary, identifyBinary } from "./binaries";
import { PackagingError } from "./packaging-error";

/** What goes into a zip under some name. */
export interface Content {
  size: number;
  executable: boolean;
  /** Where it is on disk, unless it was generated. */
  path?: string;
  read(): Buffer;
  /** Reads the file on first use, so that sizes can be refused before. */
  inspect(): { sha256: string; binary: Binary | undefined };
}

/** Contents by their names in the zip. Zips share layers, so a layer never changes once it is made. */
export type Layer = ReadonlyMap<string, Content>;

/** File systems round their times, so a file this young can change again and keep its stamp. */
const SETTLING_MS = 2000;

/** Up to this size, it is quicker to compare a young file than to compress it again. */
const COMPARED_BYTES = 1_000_000;

const seen = new Map<string, { stamp: string; content: Content; settled: boolean }>();
const digests = new WeakMap<Layer, string>();

/** Gives the same object for as long as the file is unchanged, so what is derived from it can be kept by identity. */
export function fileContent(path: string): Content {
  const { ino, size, mode, mtimeMs, ctimeMs } = statSync(path);
  const stamp = [ino, size, mode, mtimeMs, ctimeMs].join();
  const known = seen.get(path);
  if (known?.stamp === stamp && known.settled) return known.content;
  const settled = Date.now() - ctimeMs > SETTLING_MS;
  const fresh = { ...lazyContent(size, () => readFileSync(path)), path, executable: (mode & 0o100) !== 0 };
  const isSame =
    known?.stamp === stamp && size <= COMPARED_BYTES && known.content.inspect().sha256 === fresh.inspect().sha256;
  const content = isSame ? known.content : fresh;
  seen.set(path, { stamp, content, settled });
  return content;
}

export function textContent(text: string): Content {
  const bytes = Buffer.from(text);
  return lazyContent(bytes.length, () => bytes);
}

function lazyContent(size: number, read: () => Buffer): Content {
  let facts: ReturnType<Content["inspect"]> | undefined;
  const inspect: Content["inspect"] = () => {
    if (facts) return facts;
    const bytes = read();
    return (facts = { sha256: sha256(bytes), binary: identifyBinary(bytes) });
  };
  return { size, executable: false, read, inspect };
}

export function digestOf(layer: Layer): string {
  let digest = digests.get(layer);
  if (!digest) {
    const lines = [...layer].map(([name, content]) => [name, content.executable, content.inspect().sha256]);
    digests.set(layer, (digest = sha256(JSON.stringify(lines))));
  }
  return digest;
}

export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

/** Only the first line of a parser's message is shown: the rest quotes the file, which may hold a token. */
export function parseFile<T>(path: string, parse: (text: string) => unknown): T {
  const text = readText(path);
  try {
    return (parse(text) ?? {}) as T;
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    const reason = message.split(/\n|, (?:\.\.\.)?"/)[0];
    throw new PackagingError(`${path}${line ? `:${line}` : ""} cannot be read: ${reason}. Correct its syntax.`);
  }
}
