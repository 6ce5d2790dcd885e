import path from "node:path";
import type * as tinyglobby from "tinyglobby";

export const isCode = (file: string): boolean => /\.[cm]?[jt]s$/i.test(file);

/** The files of a tree stay out of zips, but a Node project needs this one. */
export const staysOutOfZips = (file: string): boolean => !isCode(file) && path.basename(file) !== "package.json";

/** A glob with many takes very long to match. */
const MAX_STARS = 4;
const FILE_VARIABLE = /[{,]\s*file\(([^()]{1,1024})\)/g;
const INNERMOST_VARIABLE = /\$\{[^{}]*\}/g;
/** Stands where a variable was. No path holds it. */
const GAP = "\0";
const USUAL_STAGES = "{dev,development,local,test,testing,qa,uat,sandbox,stage,staging,preprod,prod,production,live}";

/**
 * The files that `${file()}` names in a document, whether or not this run reads them, and those that its variables could name.
 * They often hold secrets, which must not get into a zip because a fallback went unused.
 */
export function filesNamedIn(document: unknown, folder: string): string[] {
  const written = [...(JSON.stringify(document) ?? "").matchAll(FILE_VARIABLE)].map(([, name = ""]) =>
    name.replace(/^[\s\\'"]+|[\s\\'"]+$/g, ""),
  );
  return [...new Set(written)].flatMap((name) => filesOf(cutAtVariables(name), folder)).filter(staysOutOfZips);
}

function cutAtVariables(name: string): string[] {
  const cut = name.replace(INNERMOST_VARIABLE, GAP);
  return cut === name ? name.split(GAP) : cutAtVariables(cut);
}

/** `parts` is the path, cut where its variables go. */
function filesOf(parts: string[], folder: string): string[] {
  const literal = parts.join("");
  if (literal.includes("${") || parts.length > MAX_STARS + 1) return [];
  if (parts.length === 1) return [path.resolve(folder, literal)];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few files need it.
  const { escapePath, globSync } = require("tinyglobby") as typeof tinyglobby;
  const escaped = parts.map((part) => escapePath(part));
  // With nothing but variables and an extension, a star would stand for every such file of the project.
  const last = /^[./]*(\.\w+)?$/.test(literal) ? USUAL_STAGES : "*";
  const pattern = escaped.slice(0, -1).join("*") + last + escaped.at(-1);
  return globSync(pattern, { cwd: folder, dot: true, expandDirectories: false }).map((file) =>
    path.resolve(folder, file),
  );
}
