import type { Layer } from "../contents";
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
  return [await sitePackages(job, requirements), ...own];
}
