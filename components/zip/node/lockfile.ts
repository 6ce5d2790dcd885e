import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseFile, readText } from "../contents";
import { upwards } from "../exclusions";
import type { Project } from "./manifest";

export type Manager = "npm" | "pnpm" | "yarn";

export interface Lockfile {
  manager: Manager;
  folder: string;
  name: string;
  text: string;
  /** Whether it has this version of a package. */
  holds(name: string, version: string): boolean;
}

const MANAGERS: Record<string, Manager> = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "npm-shrinkwrap.json": "npm",
  "package-lock.json": "npm",
};

/** The project's own lockfile, or that of the workspace that it is in. */
export function findLockfile(project: Project): Lockfile | undefined {
  for (const folder of upwards(project.folder)) {
    if (folder !== project.folder && !isWorkspace(folder)) continue;
    const present = Object.entries(MANAGERS).filter(([name]) => existsSync(join(folder, name)));
    const chosen = present.find(([, manager]) => project.manifest.packageManager?.startsWith(manager)) ?? present[0];
    if (!chosen) continue;
    const [name, manager] = chosen;
    const text = readText(join(folder, name));
    const versions = new Set(manager === "npm" ? npmVersions(join(folder, name)) : textVersions(text));
    // A format that we cannot read says nothing against what is installed.
    return { manager, folder, name, text, holds: (of, version) => !versions.size || versions.has(`${of}@${version}`) };
  }
  return undefined;
}

function isWorkspace(folder: string): boolean {
  const manifest = join(folder, "package.json");
  if (existsSync(join(folder, "pnpm-workspace.yaml"))) return true;
  return existsSync(manifest) && "workspaces" in parseFile<object>(manifest, JSON.parse);
}

function npmVersions(path: string): string[] {
  const lock = parseFile<{ packages?: Record<string, { name?: string; version?: string }> }>(path, JSON.parse);
  return Object.entries(lock.packages ?? {}).map(
    ([place, { name, version }]) => `${name ?? place.split("node_modules/").at(-1)}@${version}`,
  );
}

/** pnpm's keys are `name@version`; Yarn has a `version` line below `name@range`. */
function textVersions(text: string): string[] {
  const entries = [
    ...text.matchAll(/^ {2}'?\/?(@?[^@\s']+)@(\d[^:('\s]*)/gm),
    ...text.matchAll(/^"?(@?[^@\s"]+)@.*\r?\n {2}version:? "?([^"\s]+)/gm),
  ];
  return entries.map(([, name, version]) => `${name}@${version}`);
}
