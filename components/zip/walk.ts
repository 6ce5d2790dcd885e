import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { contains, isForbidden, isVirtualenv, leadsToSecret } from "./exclusions";

export interface Found {
  /** Relative to the root of the walk, with forward slashes. */
  name: string;
  base: string;
  /** With links resolved. */
  path: string;
  isFolder: boolean;
}

/**
 * Lists the files that `accept` lets through, in a fixed order; it is asked about folders too. Links are followed,
 * except in a circle, to nothing, or to a secret. What is forbidden in a zip is never offered.
 */
export function walk(folder: string, accept: (found: Found) => boolean): Found[] {
  const root = realpathSync(folder);
  const files: Found[] = [];
  const visit = (current: string, prefix: string, trail: string[]): void => {
    for (const entry of readdirSync(current, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (isForbidden(entry.name)) continue;
      const isLink = entry.isSymbolicLink();
      const path = isLink ? follow(join(current, entry.name)) : join(current, entry.name);
      if (!path || (isLink && (leadsToSecret(root, path) || trail.some((above) => contains(path, above))))) continue;
      const kind = isLink ? statSync(path) : entry;
      const found = { name: prefix + entry.name, base: entry.name, path, isFolder: kind.isDirectory() };
      if (kind.isFile() && accept(found)) files.push(found);
      if (found.isFolder && !isVirtualenv(path) && accept(found)) visit(path, `${found.name}/`, [...trail, path]);
    }
  };
  visit(root, "", [root]);
  return files;
}

function follow(link: string): string | undefined {
  try {
    return realpathSync(link);
  } catch {
    return undefined;
  }
}
