import fs from "node:fs";
import path from "node:path";
import { readText } from "../document";
import { isFile } from "../source";

/** `.env.<stage>` and `.env`, then the files and folders that `useDotenv` names. Not all of them need exist. */
export function dotenvFiles(useDotenv: unknown, stage: string, folder: string): string[] {
  if (useDotenv === false) return [];
  const more = [useDotenv].flat().filter((entry) => typeof entry === "string");
  return [".", ...more]
    .map((entry) => path.resolve(folder, entry))
    .filter((place) => fs.existsSync(place))
    .flatMap((place) => (isFile(place) ? [place] : [`.env.${stage}`, ".env"].map((name) => path.join(place, name))));
}

/** The first file to set a variable wins. */
export function readDotenv(files: string[]): Record<string, string> {
  const texts = files.filter(isFile).map(readText);
  if (texts.length === 0) return {};
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few files need it
  const { parse } = require("dotenv") as typeof import("dotenv");
  return Object.assign({}, ...texts.reverse().map((text) => parse(text)));
}
