import { LocalCloud } from "../../local/cloud";
import { faultsFromEnvironment } from "../../local/faults";
import { type Providers, serveProviders } from "../../local/provider";
import { CloudError } from "../../local/resources/errors";
import { Failure } from "../failure";
import { localCloudFile } from "./paths";
import type { Project } from "./project";

/** Opens a project's local cloud and serves it to the engine. */
export async function serveLocalCloud({ folder, programFolder }: Project): Promise<Providers> {
  try {
    const faults = faultsFromEnvironment(process.env);
    const cloud = LocalCloud.open({ file: localCloudFile(folder), programDirectory: programFolder, faults });
    return await serveProviders(cloud);
  } catch (error) {
    throw error instanceof CloudError ? new Failure(error.message) : error;
  }
}
