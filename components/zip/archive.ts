import { setImmediate } from "node:timers/promises";
import { Zip, ZipDeflate, type ZipInputFile } from "fflate";
import { sha256 } from "../names";
import type { Content, Layer } from "./contents";

interface Compressed {
  sha256: string;
  crc: number;
  size: number;
  data: Uint8Array<ArrayBuffer>;
}

const DEFLATE = 8;
const UNIX = 3;
const BYTES_BETWEEN_PAUSES = 4_000_000;

const compressed = new WeakMap<Content, Compressed>();

/**
 * Zips the layers; a later one wins a name. The bytes depend on names, contents and the executable bit alone.
 * `asInspected` is false if a file was saved after its hash was taken.
 */
export async function archive(layers: readonly Layer[]): Promise<{ bytes: Buffer; asInspected: boolean }> {
  const entries = [...new Map(layers.flatMap((layer) => [...layer]))].sort(([a], [b]) => (a < b ? -1 : 1));
  const chunks: Uint8Array[] = [];
  const zip = new Zip(collectInto(chunks));
  // A zip stores local time, so a date given in local time is the same in every zone.
  const mtime = new Date(2000, 0, 1, 12);
  let sincePause = 0;
  let asInspected = true;
  for (const [filename, content] of entries) {
    const { crc, size, data, sha256: hash } = compress(content);
    asInspected &&= hash === content.inspect().sha256;
    const attrs = (content.executable ? 0o100755 : 0o100644) * 0x10000;
    const file: ZipInputFile = { filename, crc, size, compression: DEFLATE, mtime, os: UNIX, attrs };
    zip.add(file);
    file.ondata?.(null, data, true);
    if ((sincePause += size) > BYTES_BETWEEN_PAUSES) sincePause = await setImmediate(0);
  }
  zip.end();
  return { bytes: Buffer.concat(chunks), asInspected };
}

/** Uses fflate, as the output of Node's zlib differs between versions and processors. */
function compress(content: Content): Compressed {
  let result = compressed.get(content);
  if (result?.sha256 !== content.inspect().sha256) {
    const chunks: Uint8Array[] = [];
    const stream = new ZipDeflate("", { level: 4 });
    stream.ondata = collectInto(chunks);
    const bytes = content.read();
    stream.push(bytes, true);
    compressed.set(
      content,
      (result = { sha256: sha256(bytes), crc: stream.crc, size: stream.size, data: Buffer.concat(chunks) }),
    );
  }
  return result;
}

function collectInto(chunks: Uint8Array[]): (error: Error | null, chunk: Uint8Array) => void {
  return (error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  };
}
