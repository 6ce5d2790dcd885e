import type { Layer } from "../contents";
import { Patterns } from "../patterns";
import { neededFiles, projectFiles } from "../project-files";
import type { Job } from "../round";
import { findRequirements } from "./requirements";

const NODE_MANIFEST = /^package\.json$/;

export async function layersOf(job: Job): Promise<Layer[]> {
  const files = projectFiles(job, NODE_MANIFEST);
  const own = [files, neededFiles(job, files, [job.source.entry])];
  const requirements = findRequirements(job);
  if (!requirements) return own;
  const { sitePackages } = await import("./install.js");
  return [trimmed(job, await sitePackages(job, requirements)), ...own];
}

/** Only a pattern that starts with a name reaches the dependencies: `!**` is meant for the user's own files. */
function trimmed({ source, round }: Job, packages: Layer): Layer {
  const named = source.patterns.filter((pattern) => /^!?(\.\/)?\w/.test(pattern));
  if (!named.some((pattern) => pattern.startsWith("!"))) return packages;
  return round.once(["trimmed", round.idOf(packages), named], () => {
    const patterns = new Patterns(named);
    return new Map([...packages].filter(([name]) => patterns.decide(name) !== false));
  });
}
