import path from "node:path";
import { globSync } from "tinyglobby";
import { OUTPUT_FOLDER, type Zip, portable } from "../code";
import type { Context } from "../context";
import { archive } from "../zip/archive";
import { type Layer, digestOf, fileContent } from "../zip/contents";
import { prepareOutputFolder, storeZip } from "../zip/output-folder";

const BUNDLES = path.join(__dirname, "../../bundles");

/** The zip of a bundle that this package ships, with a deployment's own files. Its entry is `index.js`. */
export function zipBundle(name: string, context: Context, ownFiles: Layer = new Map()): Promise<Zip> {
  return context.once(`bundle ${name} ${digestOf(ownFiles)}`, async () => {
    const folder = path.join(BUNDLES, name);
    const outputFolder = path.resolve(OUTPUT_FOLDER);
    // Installers differ in the modes that they give files.
    const files = globSync("*", { cwd: folder }).map(
      (file) => [file, { ...fileContent(path.join(folder, file)), executable: false }] as const,
    );
    const { bytes } = await archive([new Map(files), ownFiles]);
    prepareOutputFolder(outputFolder);
    return portable(storeZip(outputFolder, bytes));
  });
}
