import path from "node:path";
import { Unzip, UnzipInflate } from "fflate";
import {
  MANIFEST_NAMES,
  MAX_SKILL_BYTES,
  MAX_SKILL_FILES,
  type SkillManifest,
  parseManifest,
} from "../../catalogue/skills";
import { messageOf } from "../../errors";

/** Skills stay in memory: nothing of a download is written to disk, and nothing in a skill is run. */
export interface Skill extends SkillManifest {
  /** Where it came from. */
  source: string;
  /** By their paths from the manifest's folder. */
  files: ReadonlyMap<string, Uint8Array>;
}

const CHUNK_BYTES = 16_384;

/** The skill whose manifest is the shallowest among the files. */
export function skillFrom(source: string, files: [name: string, bytes: Uint8Array][]): Skill {
  const depth = (name: string): number => name.split("/").length;
  const [manifest] = files
    .filter(([name]) => MANIFEST_NAMES.includes(path.posix.basename(name)))
    .sort(([a], [b]) => depth(a) - depth(b));
  if (!manifest) throw new Error("It has no SKILL.md.");
  const root = manifest[0].slice(0, manifest[0].lastIndexOf("/") + 1);
  const own = files.flatMap(([name, bytes]) =>
    name.startsWith(root) ? [[name.slice(root.length), bytes] as const] : [],
  );
  try {
    return { ...parseManifest(new TextDecoder().decode(manifest[1])), source, files: new Map(own) };
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- The cause is in the message.
    throw new Error(`Its SKILL.md ${messageOf(error)}`);
  }
}

/** Unpacks piece by piece and counts what comes out, as the sizes that a zip declares may be false. */
export function unzip(zip: Uint8Array): [name: string, bytes: Uint8Array][] {
  const files: [string, Uint8Array][] = [];
  let [count, size] = [0, 0];
  const reader = new Unzip((file) => {
    const name = path.posix.normalize(file.name.replaceAll("\\", "/"));
    if (/^(\/|\.\.(\/|$))/.test(name)) throw new Error("Its zip has a path outside the skill's folder.");
    if (!name.endsWith("/") && (count += 1) > MAX_SKILL_FILES) throw new Error(`It has over ${MAX_SKILL_FILES} files.`);
    const chunks: Uint8Array[] = [];
    file.ondata = (error, chunk, isLast) => {
      if (error) throw error;
      if ((size += chunk.length) > MAX_SKILL_BYTES) throw new Error(`It is larger than ${MAX_SKILL_BYTES / 1e6} MB.`);
      chunks.push(chunk);
      if (isLast && !name.endsWith("/")) files.push([name, Buffer.concat(chunks)]);
    };
    file.start();
  });
  reader.register(UnzipInflate);
  for (let start = 0; start < zip.length; start += CHUNK_BYTES) {
    reader.push(zip.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= zip.length);
  }
  return files;
}
