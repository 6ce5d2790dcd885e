import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { lock } from "proper-lockfile";

/** Where an entry lives in the cache, which all of this user's checkouts share. */
export function cachePath(name: string): string {
  return path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "pulumi-agentcore", "engine", name);
}

export function isCached(name: string): boolean {
  return fs.existsSync(cachePath(name));
}

/**
 * The cache's folder of this name. The first caller fills it while others wait, and it appears whole or not at all.
 * `fill` also gets a scratch folder.
 */
export async function cached(name: string, fill: (folder: string, scratch: string) => Promise<void>): Promise<string> {
  const target = cachePath(name);
  if (isCached(name)) return target;

  fs.mkdirSync(path.dirname(target), { recursive: true });
  const everySecondForAnHour = { retries: 3600, factor: 1, minTimeout: 1000 };
  const release = await lock(target, { realpath: false, stale: 60_000, retries: everySecondForAnHour });
  const attempts = `${target}.partial`;
  try {
    if (isCached(name)) return target;
    fs.mkdirSync(attempts, { recursive: true });
    // An interrupted attempt's compiler may still be writing, so no two attempts share a folder.
    const folder = fs.mkdtempSync(path.join(attempts, "result-"));
    await fill(folder, fs.mkdtempSync(path.join(attempts, "scratch-")));
    fs.renameSync(folder, target);
    return target;
  } finally {
    fs.rmSync(attempts, { recursive: true, force: true });
    await release();
  }
}
