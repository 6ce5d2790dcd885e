import path from "node:path";
import type * as tinyglobby from "tinyglobby";

export const isCode = (file: string): boolean => /\.[cm]?[jt]s$/i.test(file);

/** The files of a tree stay out of zips, but a Node project needs this one. */
export const staysOutOfZips = (file: string): boolean => !isCode(file) && path.basename(file) !== "package.json";

/** A glob with many takes very long to match. */
const MAX_STARS = 4;
const FILE_VARIABLE = /[{,]\s*file\(([^()]{1,1024})\)/g;
const STAGE_VARIABLE = /\$\{[^{}]*stage[^{}]*\}/i;

/**
 * The files that `${file()}` names in a document, whether or not this run reads them, and those of other stages. They
 * often hold secrets, which must not get into a zip because a fallback went unused.
 */
export function filesNamedIn(document: unknown, folder: string): string[] {
  const written = [...(JSON.stringify(document) ?? "").matchAll(FILE_VARIABLE)].map(([, name = ""]) =>
    name.replace(/^[\s\\'"]+|[\s\\'"]+$/g, ""),
  );
  return [...new Set(written)].flatMap((name) => filesOf(name.split(STAGE_VARIABLE), folder)).filter(staysOutOfZips);
}

/** `parts` is the path, cut where the stage goes. */
function filesOf(parts: string[], folder: string): string[] {
  const literal = parts.join("");
  // With nothing but a stage and an extension, it would stand for every such file of the project.
  if (literal.includes("${") || parts.length > MAX_STARS + 1 || /^(\.\/)?(\.\w+)?$/.test(literal)) return [];
  if (parts.length === 1) return [path.resolve(folder, literal)];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few files need it.
  const { escapePath, globSync } = require("tinyglobby") as typeof tinyglobby;
  const pattern = parts.map((part) => escapePath(part)).join("*");
  return globSync(pattern, { cwd: folder, dot: true, expandDirectories: false }).map((file) =>
    path.resolve(folder, file),
  );
}
