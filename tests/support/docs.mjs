import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { repository } from "./folders.mjs";

export const PAGES = globSync(["*.md", "docs/*.md"], { cwd: repository }).sort();

export const readPage = (page) => fs.readFileSync(path.join(repository, page), "utf8");

/** A page's fenced code blocks in one language, as `{ line, code }`. */
export function codeBlocks(page, language) {
  const text = readPage(page);
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter((match) => match[1] === language)
    .map((match) => ({ line: text.slice(0, match.index).split("\n").length, code: match[2] }));
}
