import type { Layer } from "../contents";
import { neededFiles, projectFiles } from "../project-files";
import type { Job } from "../round";

const NODE_MANIFEST = /^package\.json$/;

export async function layersOf(job: Job): Promise<Layer[]> {
  const files = projectFiles(job, NODE_MANIFEST);
  return [files, neededFiles(job, files, [job.source.entry])];
}
