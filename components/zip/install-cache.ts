import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sha256 } from "../names";
import { digestOf, fileContent, type Layer } from "./contents";
import { findProjectFile, isCredential, isLitter } from "./exclusions";
import { removeUnused } from "./output-folder";
import { lanes } from "./round";
import { walk } from "./walk";

const DAY_MS = 24 * 60 * 60 * 1000;

const inFlight = new Map<string, Promise<string>>();
const inLane = lanes(3);

/**
 * Gives the folder that holds what `install` made for this key, calling it only if the user's cache has none.
 * `install` works in a private folder and returns the part to keep. That part appears by one rename, so neither an
 * interruption nor another process can leave half of it.
 */
export function cachedInstall(key: unknown, install: (draft: string) => Promise<string>): Promise<string> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pulumi-agentcore");
  const [installs, drafts] = [join(cache, "installs"), join(cache, "install-drafts")];
  const folder = join(installs, sha256(JSON.stringify(key)).slice(0, 32));
  if (existsSync(folder)) {
    utimesSync(folder, new Date(), new Date());
    return Promise.resolve(folder);
  }
  const fill = async (): Promise<string> => {
    for (const parent of [installs, drafts]) mkdirSync(parent, { recursive: true });
    removeUnused(installs, 30 * DAY_MS);
    removeUnused(drafts, DAY_MS);
    const draft = mkdtempSync(join(drafts, "draft-"));
    try {
      renameSync(await install(draft), folder);
    } catch (error) {
      if (!existsSync(folder)) throw error;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
    return folder;
  };
  const result = inFlight.get(folder) ?? inLane(fill).finally(() => inFlight.delete(folder));
  inFlight.set(folder, result);
  return result;
}

/** The files of a dependency that is one of the user's own folders. */
export function localFiles(folder: string): Layer {
  const files = walk(folder, ({ base, path, isFolder }) => {
    return !isLitter(base) && !isCredential(base) && !(isFolder && findProjectFile(path));
  });
  return new Map(files.map(({ name, path }) => [name, fileContent(path)]));
}

/** Stands for a local file or folder in a key, so that editing it installs it again. */
export function fingerprint(path: string): string {
  return statSync(path).isDirectory() ? digestOf(localFiles(path)) : fileContent(path).inspect().sha256;
}
