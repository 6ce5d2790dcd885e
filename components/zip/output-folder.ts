import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../names";

export interface BuiltZip {
  /** Absolute path: `<outputFolder>/zips/<sha256>.zip`. */
  file: string;
  /** In hex. */
  sha256: string;
  bytes: number;
}

const HOUR_MS = 60 * 60 * 1000;
const CROWDED_BYTES = 500 * 1024 * 1024;

export function storeZip(outputFolder: string, bytes: Buffer): BuiltZip {
  const hash = sha256(bytes);
  const zip = { file: join(outputFolder, "zips", `${hash}.zip`), sha256: hash, bytes: bytes.length };
  if (renew(zip)) return zip;
  const draft = `${zip.file}.${randomUUID()}`;
  writeFileSync(draft, bytes);
  renameSync(draft, zip.file);
  return zip;
}

/** Marks a zip as in use, and tells whether it is still there. */
export function renew({ file, bytes }: BuiltZip): boolean {
  if (statSync(file, { throwIfNoEntry: false })?.size !== bytes) return false;
  utimesSync(file, new Date(), new Date());
  return true;
}

export function prepareOutputFolder(outputFolder: string): void {
  mkdirSync(join(outputFolder, "zips"), { recursive: true });
  const ignoreFile = join(outputFolder, ".gitignore");
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "*\n");
  // Even the shorter time outlasts a deployment, so a zip that another run is about to upload stays.
  const zips = join(outputFolder, "zips");
  if (removeUnused(zips, 24 * HOUR_MS) > CROWDED_BYTES) removeUnused(zips, 2 * HOUR_MS);
}

/** Removes the entries of a folder that nothing has touched for this long, and gives the size of the files left. */
export function removeUnused(folder: string, milliseconds: number): number {
  let left = 0;
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > milliseconds) rmSync(path, { recursive: true, force: true });
    else left += stats?.size ?? 0;
  }
  return left;
}
