import assert from "node:assert/strict";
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

/**
 * The text of the page's one `sh` block that holds these words. Give both as literals: tests/docs/shell-blocks.test.mjs
 * reads the calls to learn which blocks have a test.
 */
export function shellBlock(page, words) {
  const found = codeBlocks(page, "sh").filter(({ code }) => code.includes(words));
  assert.equal(found.length, 1, `${found.length} sh blocks of ${page} hold "${words}"`);
  return found[0].code;
}
