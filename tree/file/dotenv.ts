import fs from "node:fs";
import path from "node:path";
import { readText } from "../document";
import { isFile } from "../source";

/**
 * The variables of `.env.<stage>` and `.env`, then of the files and folders that `useDotenv` names. The first to set
 * one wins. Each file that is looked for is added to `files`.
 */
export function readDotenv(
  useDotenv: unknown,
  stage: string,
  folder: string,
  files: Set<string>,
): Record<string, string> {
  if (useDotenv === false) return {};
  const more = [useDotenv].flat().filter((entry) => typeof entry === "string");
  const candidates = [".", ...more]
    .map((entry) => path.resolve(folder, entry))
    .filter((place) => fs.existsSync(place))
    .flatMap((place) => (isFile(place) ? [place] : [`.env.${stage}`, ".env"].map((name) => path.join(place, name))));
  for (const file of candidates) files.add(file);
  const texts = candidates.filter(isFile).map(readText);
  if (texts.length === 0) return {};
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few files need it
  const { parse } = require("dotenv") as typeof import("dotenv");
  return Object.assign({}, ...texts.reverse().map((text) => parse(text)));
}
