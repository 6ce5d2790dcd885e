import path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { defer } from "../tree/later";
import type { Site } from "../tree/site";
import type { SourceCode } from "../tree/source-code";
import { type Upload, upload } from "./bucket";
import type { Owner } from "./context";
import { InvalidTreeError } from "./errors";
import { PackagingError, buildZip } from "./zip";

export interface Zip {
  /** Relative to the program's folder, so that the state names no machine's paths. */
  file: string;
  sha256: string;
  bytes: number;
}

const OUTPUT_FOLDER = ".agentcore";

/** Zips an entry's source. A fault of the user's project is reported at `site`. */
export async function zipSource(owner: Owner, source: SourceCode, site: Site): Promise<Zip> {
  const progress = (message: string): void => void pulumi.log.info(message, owner.parent, undefined, true);
  try {
    const zip = await buildZip(source, { outputFolder: path.resolve(OUTPUT_FOLDER), progress });
    return { ...zip, file: path.relative(process.cwd(), zip.file).replaceAll(path.sep, "/") };
  } catch (error) {
    throw error instanceof PackagingError ? new InvalidTreeError([site.problem("error", error.message)]) : error;
  }
}

export function uploadZip(owner: Owner, zip: Promise<Zip>): Upload {
  const fileName = defer<string>(zip.then(({ sha256 }) => `${sha256}.zip`));
  return upload(owner, fileName, { source: zip.then(({ file }) => new pulumi.asset.FileAsset(file)) });
}
