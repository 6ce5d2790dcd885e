import { realpathSync } from "node:fs";
import { join, posix } from "node:path";
import { type Content, fileContent, type Layer } from "./contents";
import { isBuildInput, isCredential, isLitter, leadsToSecret, programIn, realPaths, upwards } from "./exclusions";
import { PackagingError } from "./packaging-error";
import { Patterns } from "./patterns";
import type { Job } from "./round";
import { type Found, walk } from "./walk";

interface Candidate extends Found {
  /** Whether it is in the zip when no pattern speaks of it. */
  byDefault: boolean;
  /** The text that a pattern must hold to add it. */
  naming: string;
}

/** The user's own files that go into the zip, less those that `unwanted` matches and no pattern adds. */
export function projectFiles(job: Job, unwanted?: RegExp): Layer {
  const { source, round } = job;
  const treeFiles = round.once(["tree files", round.idOf(source.treeFiles)], () =>
    round.once(["real paths", ...source.treeFiles], () => new Set(realPaths(source.treeFiles))),
  );
  return round.once(["files", source.root, source.patterns, round.idOf(treeFiles), unwanted?.source], () => {
    const patterns = patternsOf(job);
    const layer = new Map<string, Content>();
    for (const { name, path, byDefault, naming } of candidates(job)) {
      const included = patterns.decide(name, naming) ?? (byDefault && !treeFiles.has(path) && !unwanted?.test(name));
      if (included) layer.set(name, contentOf(job, path));
    }
    return layer;
  });
}

/** Those of the named files that `files` lacks: code needs them, whatever the defaults say. */
export function neededFiles(job: Job, files: Layer, names: readonly string[]): Layer {
  const { root, entry } = job.source;
  const missing = names.filter((name) => !files.has(name));
  for (const name of missing) {
    refuseSecret(root, join(root, name));
    if (name === entry || patternsOf(job).decide(name) !== false) continue;
    throw new PackagingError(
      `${join(root, entry)} imports ${name}, which the package patterns leave out. End them with "${name}".`,
    );
  }
  return new Map(missing.map((name) => [name, contentOf(job, join(root, name))]));
}

export function refuseSecret(root: string, path: string): void {
  if (!leadsToSecret(root, path) && !leadsToSecret(root, realpathSync(path))) return;
  throw new PackagingError(
    `The code needs ${path}, which may hold secrets or local state and is never deployed. ` +
      `Rename or move the file, or pass its values in "environment".`,
  );
}

function patternsOf({ source, round }: Job): Patterns {
  return round.once(["patterns", source.patterns], () => new Patterns(source.patterns));
}

export function contentOf({ round }: Job, path: string): Content {
  return round.once(["content", path], () => fileContent(path));
}

/** One walk serves all the patterns that open none of the folders that it skipped. */
function candidates(job: Job): Candidate[] {
  const { source, round } = job;
  const patterns = patternsOf(job);
  const opens = ({ name, naming }: Candidate): boolean => patterns.reachInto(name, naming);
  const usual = round.once(["walk", source.root], () => survey(source.root, () => false));
  return usual.skipped.some(opens) ? survey(source.root, opens).files : usual.files;
}

function survey(root: string, opens: (folder: Candidate) => boolean): { files: Candidate[]; skipped: Candidate[] } {
  const programs = upwards(root).flatMap((folder) => programIn(folder) ?? []);
  const seen = new Map<string, Candidate>();
  const skipped: Candidate[] = [];
  const files = walk(root, (found) => {
    const { base, path, isFolder } = found;
    const parent = seen.get(posix.dirname(found.name));
    // `node_modules/**` would bring Pulumi and the development tools, so a pattern must name the package.
    const inherited = parent?.base === "node_modules" ? `node_modules/${base}` : (parent?.naming ?? "");
    const naming = isCredential(base) || base === "node_modules" ? base : inherited;
    const isOut = naming || isLitter(base) || (!isFolder && isBuildInput(base)) || programs.some((has) => has(path));
    const candidate = { ...found, naming, byDefault: parent?.byDefault !== false && !isOut };
    seen.set(found.name, candidate);
    if (!isFolder) return true;
    if (candidate.byDefault || opens(candidate)) {
      const program = programIn(path);
      if (program) programs.push(program);
      return true;
    }
    skipped.push(candidate);
    return false;
  });
  return { files: files.flatMap(({ name }) => seen.get(name) ?? []), skipped };
}
