import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { intersects, validRange } from "semver";
import { parseFile } from "../contents";
import { contains, findProjectFile, upwards } from "../exclusions";
import { PackagingError } from "../packaging-error";
import type { Job } from "../round";

export type Ranges = Record<string, string>;

export interface Manifest {
  name?: string;
  version?: string;
  type?: string;
  imports?: unknown;
  exports?: unknown;
  engines?: { node?: string };
  os?: string | string[];
  cpu?: string | string[];
  libc?: string | string[];
  dependencies?: Ranges;
  devDependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
  packageManager?: string;
  overrides?: unknown;
  resolutions?: unknown;
  pnpm?: object;
}

/** The package.json that governs some code. */
export interface Project {
  folder: string;
  /** Empty if there is no package.json. */
  manifest: Manifest;
  /** Its production dependencies, without Pulumi's. */
  production: Ranges;
  /** Whether it also serves other code, so that its dependencies are not all meant for this zip. */
  shared: boolean;
}

export function projectAt({ source, round }: Job, start: string): Project {
  return round.once(["project", source.root, start], () => {
    const found = upwards(start).find((folder) => existsSync(join(folder, "package.json")));
    const folder = found ?? source.root;
    const manifest = found ? readManifest(found) : {};
    const declared = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies });
    const production = declared.filter(([name]) => !isPulumi(name));
    const shared = !contains(source.root, folder) || production.length < declared.length || !!findProjectFile(folder);
    return { folder, manifest, production: Object.fromEntries(production), shared };
  });
}

export function projectOf(job: Job): Project {
  return projectAt(job, dirname(join(job.source.root, job.source.entry)));
}

export function readManifest(folder: string): Manifest {
  return parseFile(join(folder, "package.json"), JSON.parse);
}

export function isPulumi(name: string): boolean {
  return /^(@pulumi(verse)?\/|pulumi(-|$))/.test(name);
}

/** AgentCore refuses to create a runtime whose zip asks for another Node. */
export function checkEngine({ source }: Job, { engines }: Manifest, owner: string, fix: string): void {
  const range = validRange(engines?.node ?? "*");
  if (source.host !== "agent" || !range || intersects(range, `${source.version}.x`)) return;
  throw new PackagingError(
    `${owner} has engines.node "${engines?.node}", and agents run on Node ${source.version}. ${fix}`,
  );
}
