import fs from "node:fs";
import type * as fflate from "fflate";
import type { AgentSettings } from "../generated/types";
import type { Site } from "../site";
import { isFile, languagesOf, readInnerPath, sourceCode } from "../source";
import type { SourceCode } from "../source-code";

/** How AgentCore starts a zip. */
export type Start = Pick<SourceCode, "language" | "version" | "deployedEntry">;

const MB = 2 ** 20;
const MAX_ZIPPED_MB = 250;
const MAX_UNZIPPED_MB = 750;

/** How to start a zip that the user made. Nothing is compiled, so the entry must be one that AWS runs. */
export function readStart({ handler, runtime }: AgentSettings, site: Site): Start | undefined {
  const handlerSite = site.at("handler");
  if (!handler) return handlerSite.error("is required with a ready zip. Add the file in it that starts the agent.");
  const entry = readInnerPath(handler, handlerSite);
  if (entry === undefined) return undefined;
  const extensions = languagesOf(runtime).map((language) => (language === "node" ? ".js" : ".py"));
  if (!extensions.some((extension) => entry.endsWith(extension))) {
    return handlerSite.error(
      `must name the file in the zip that starts the agent, ending in ${extensions.join(" or ")}.`,
    );
  }
  return sourceCode({ host: "agent", root: "", entry, architecture: "arm64" }, { runtime }, site);
}

/** Checks a zip on disk, and gives its absolute path. */
export function readReadyZip(written: string, { deployedEntry }: Start, site: Site): string | undefined {
  const file = site.resolve(written);
  if (!isFile(file)) return site.error(`there is no file ${written}. Build it first, or check the path.`);
  const tooLarge = `is over AWS's limit of ${MAX_ZIPPED_MB} MB zipped or ${MAX_UNZIPPED_MB} MB unzipped. Use an image.`;
  if (fs.statSync(file).size > MAX_ZIPPED_MB * MB) return site.error(tooLarge);
  const entries = entriesOf(file);
  if (!entries) return site.error(`${written} cannot be read as a zip. Build it again.`);
  if (entries.reduce((bytes, entry) => bytes + entry.originalSize, 0) > MAX_UNZIPPED_MB * MB)
    return site.error(tooLarge);
  if (entries.some(({ name }) => name === deployedEntry)) return file;
  return site.error(`${written} does not hold ${deployedEntry}. Set handler to the file's path inside the zip.`);
}

function entriesOf(file: string): fflate.UnzipFileInfo[] | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few agents have a ready zip.
  const { unzipSync } = require("fflate") as typeof fflate;
  const entries: fflate.UnzipFileInfo[] = [];
  const listOnly = (entry: fflate.UnzipFileInfo): boolean => {
    entries.push(entry);
    return false;
  };
  try {
    unzipSync(fs.readFileSync(file), { filter: listOnly });
    return entries;
  } catch {
    return undefined;
  }
}
