import { realpathSync } from "node:fs";
import { posix } from "node:path";
import type { BuildSpec } from "../../tree/agents/image";
import { CREDENTIAL_NAMES, FORBIDDEN_NAMES, contains, isCredential, nameIn, realPaths } from "../zip/exclusions";

const LOCAL_FOLDERS = [".venv", ".serverless"];

const anywhere = (names: readonly string[]): string[] => names.map((name) => `**/${name}`);

/** Docker has no escapes on Windows, so `?` stands in for whatever could mean something in a pattern. */
const asPattern = (name: string): string => name.replace(/[^\p{L}\p{N}_./-]/gu, "?");

/**
 * The user's ignore file, with what must stay out of an image. The last match wins, so the lines that name a private
 * file are repeated after ours: `!.npmrc` lets it in, while `!src` lets in no `src/.npmrc`.
 */
export function ignoreFileOf({ root, ignored, privateFiles }: BuildSpec): string {
  const realRoot = realpathSync(root);
  const own = realPaths(privateFiles)
    .filter((file) => contains(realRoot, file))
    .map((file) => nameIn(realRoot, file))
    .sort();
  const namesPrivateFile = (line: string): boolean => {
    const name = posix.join("/", line.replace(/^!/, "").trim()).slice(1);
    return own.includes(name) || name.split("/").some((part) => isCredential(part) || LOCAL_FOLDERS.includes(part));
  };
  return [
    ignored,
    ...anywhere([...CREDENTIAL_NAMES, ...LOCAL_FOLDERS]),
    ...own.map(asPattern),
    ...ignored.split(/\r?\n/).filter(namesPrivateFile),
    ...anywhere(FORBIDDEN_NAMES),
    "",
  ].join("\n");
}
