import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { SourceCode } from "../../tree/source-code";
import { archive } from "./archive";
import { digestOf, type Layer } from "./contents";
import { checkLayers, checkZippedSize } from "./limits";
import { type BuiltZip, prepareOutputFolder, renew, storeZip } from "./output-folder";
import { PackagingError } from "./packaging-error";
import { type Job, lanes, Round } from "./round";

export { type BuiltZip, PackagingError };

interface ZipOptions {
  /** Where zips are kept. Nothing else in the user's project is written to. */
  outputFolder: string;
  /** Told of each step that may take long. */
  progress(message: string): void;
}

const FILES_WORTH_MENTIONING = 2000;

const built = new Map<string, BuiltZip>();
/** A zip is put together in memory. */
const inTurn = lanes(1);

/**
 * Makes a reproducible zip of the code and its dependencies. Calls that start together share their work, so start
 * them all before awaiting any.
 */
export async function buildZip(source: SourceCode, options: ZipOptions): Promise<BuiltZip> {
  const round = await Round.join();
  try {
    const root = round.once(["root", source.root], () => realpathSync(source.root));
    const job = { source: { ...source, root }, round, progress: options.progress };
    const { layersOf } = await round.once(["language", source.language], async () =>
      source.language === "node" ? import("./node/index.js") : import("./python/index.js"),
    );
    return await zipLayers(job, await layersOf(job), resolve(options.outputFolder));
  } catch (error) {
    const { code, path } = error as NodeJS.ErrnoException;
    if (code !== "EACCES" && code !== "EPERM" && code !== "EROFS") throw error;
    throw new PackagingError(`Packaging ${source.root} was denied access to ${path}. Change its permissions.`);
  }
}

function zipLayers(job: Job, layers: Layer[], outputFolder: string): Promise<BuiltZip> {
  const { source, round, progress } = job;
  checkLayers(job, layers);
  round.once(["output", outputFolder], () => prepareOutputFolder(outputFolder));
  const key = [outputFolder, ...layers.map(digestOf)].join();
  return inTurn(async () => {
    const known = built.get(key);
    if (known && renew(known)) return known;
    const files = layers.reduce((count, layer) => count + layer.size, 0);
    if (files > FILES_WORTH_MENTIONING) progress(`Zipping ${files} files`);
    const { bytes, asInspected } = await archive(layers);
    checkZippedSize(source, layers, bytes.length);
    const zip = storeZip(outputFolder, bytes);
    if (asInspected) built.set(key, zip);
    return zip;
  });
}
