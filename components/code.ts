import fs from "node:fs/promises";
import path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { defer } from "../tree/later";
import type { Site } from "../tree/site";
import type { SourceCode } from "../tree/source-code";
import { type Upload, upload } from "./bucket";
import type { ChildOptions, Owner } from "./context";
import { faultAt } from "./fault";
import { sha256 } from "./names";
import { type BuiltZip, PackagingError, buildZip } from "./zip";

export interface Zip {
  /** Relative to the program's folder. */
  file: string;
  sha256: string;
  bytes: number;
}

export const OUTPUT_FOLDER = ".agentcore";

/** A path relative to the program's folder, so that the state names no machine's paths. */
export const portablePath = (file: string): string =>
  path.relative(process.cwd(), file).replaceAll(path.sep, "/") || ".";

export const portable = (zip: BuiltZip): Zip => ({ ...zip, file: portablePath(zip.file) });

/** Zips an entry's source. A fault of the user's project is reported at `site`. */
export async function zipSource(owner: Owner, source: SourceCode, site: Site): Promise<Zip> {
  const progress = (message: string): void => void pulumi.log.info(message, owner.parent, undefined, true);
  try {
    return portable(await buildZip(source, { outputFolder: path.resolve(OUTPUT_FOLDER), progress }));
  } catch (error) {
    throw error instanceof PackagingError ? faultAt(site, error.message) : error;
  }
}

/** A zip that is deployed as it is. */
export async function readyZip(file: string): Promise<Zip> {
  const bytes = await fs.readFile(file);
  return portable({ file, sha256: sha256(bytes), bytes: bytes.length });
}

export function uploadZip(owner: Owner, zip: Promise<Zip>, options?: ChildOptions): Upload {
  const fileName = defer<string>(zip.then((built) => `${built.sha256}.zip`));
  return upload(owner, fileName, { source: zip.then(({ file }) => new pulumi.asset.FileAsset(file)) }, options);
}
