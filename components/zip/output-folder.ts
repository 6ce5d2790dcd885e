import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "./contents";

export interface BuiltZip {
  /** Absolute path: `<outputFolder>/zips/<sha256>.zip`. */
  file: string;
  /** In hex. */
  sha256: string;
  bytes: number;
}

/** Longer than any deployment, so a zip that another run is about to upload stays. */
const KEEP_MS = 24 * 60 * 60 * 1000;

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
  removeUnused(join(outputFolder, "zips"), KEEP_MS);
}

/** Removes the entries of a folder that nothing has touched for this long. */
export function removeUnused(folder: string, milliseconds: number): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > milliseconds) rmSync(path, { recursive: true, force: true });
  }
}
