import { setImmediate } from "node:timers/promises";
import { Zip, ZipDeflate, type ZipInputFile } from "fflate";
import type { Content, Layer } from "./contents";

interface Compressed {
  crc: number;
  size: number;
  data: Uint8Array<ArrayBuffer>;
}

const DEFLATE = 8;
const UNIX = 3;
const BYTES_BETWEEN_PAUSES = 4_000_000;

const compressed = new WeakMap<Content, Compressed>();

/** Zips the layers; a later one wins a name. The bytes depend on names, contents and the executable bit alone. */
export async function archive(layers: readonly Layer[]): Promise<Buffer> {
  const entries = [...new Map(layers.flatMap((layer) => [...layer]))].sort(([a], [b]) => (a < b ? -1 : 1));
  const chunks: Uint8Array[] = [];
  const zip = new Zip(collectInto(chunks));
  // A zip stores local time, so a date given in local time is the same in every zone.
  const mtime = new Date(2000, 0, 1, 12);
  let sincePause = 0;
  for (const [filename, content] of entries) {
    const { crc, size, data } = compress(content);
    const attrs = (content.executable ? 0o100755 : 0o100644) * 0x10000;
    const file: ZipInputFile = { filename, crc, size, compression: DEFLATE, mtime, os: UNIX, attrs };
    zip.add(file);
    file.ondata?.(null, data, true);
    if ((sincePause += size) > BYTES_BETWEEN_PAUSES) sincePause = await setImmediate(0);
  }
  zip.end();
  return Buffer.concat(chunks);
}

/** Uses fflate, as the output of Node's zlib differs between versions and processors. */
function compress(content: Content): Compressed {
  let result = compressed.get(content);
  if (!result) {
    const chunks: Uint8Array[] = [];
    const stream = new ZipDeflate("", { level: 4 });
    stream.ondata = collectInto(chunks);
    stream.push(content.read(), true);
    compressed.set(content, (result = { crc: stream.crc, size: stream.size, data: Buffer.concat(chunks) }));
  }
  return result;
}

function collectInto(chunks: Uint8Array[]): (error: Error | null, chunk: Uint8Array) => void {
  return (error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  };
}
