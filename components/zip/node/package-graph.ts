import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { satisfies, validRange } from "semver";
import { type Binary, targetOf } from "../binaries";
import { contains, isCredential, upwards } from "../exclusions";
import { localFiles } from "../install-cache";
import { contentOf } from "../project-files";
import type { Job } from "../round";
import { walk } from "../walk";
import { isPulumi, type Manifest, type Ranges, readManifest } from "./manifest";

export interface Package {
  /** The name by which it is imported. */
  name: string;
  folder: string;
  manifest: Manifest;
  /** Whether it is a folder of the user's, not a copy that a package manager made. */
  linked: boolean;
  /** Whether it has machine code, or picks a package by platform. */
  native: boolean;
  needs: Package[];
}

export interface PackageGraph {
  roots: Package[];
  all: Package[];
  /** Why this is not what the target needs, if it is not. */
  faults: string[];
}

export interface Wanted {
  name: string;
  range: string | undefined;
  /** The folder of the package.json that names it, then others from which it is imported. */
  from: string[];
  optional: boolean;
}

const PLATFORM_IN_NAME = /\b(linux|darwin|win32)/;

/** Follows dependencies as Node would resolve them, within `boundary` if one is given. */
export function readGraph(job: Job, wanted: Wanted[], declared: Ranges, boundary?: string): PackageGraph {
  const target = targetOf(job.source);
  const cpu = cpuOf(job);
  const all = new Map<string, Package>();
  const faults: string[] = [];
  const isForTarget = (name: string): boolean => /linux(?!musl)/.test(name) && name.includes(cpu) && !/musl/.test(name);

  const visit = ({ name, range, from, optional }: Wanted): Package[] => {
    const folder = locate(name, range, from, boundary);
    if (!folder) {
      if (!optional || isForTarget(name)) faults.push(`${name} is not installed`);
      return [];
    }
    const known = all.get(name + folder);
    if (known) return [known];
    const manifest = job.round.once(["manifest", folder], () => readManifest(folder));
    if (!allows(manifest.os, "linux") || !allows(manifest.cpu, cpu) || !allows(manifest.libc, "glibc")) {
      if (!optional) faults.push(`${name} has no build for ${target}`);
      return [];
    }
    const linked = !folder.split(sep).includes("node_modules");
    const item: Package = { name, folder, manifest, linked, native: false, needs: [] };
    all.set(name + folder, item);

    const variants = Object.keys(manifest.optionalDependencies ?? {}).filter((other) => PLATFORM_IN_NAME.test(other));
    const addons = addonsOf(job, item);
    item.needs = dependenciesOf(item, declared).flatMap(visit);
    item.native = variants.length > 0 || addons.length > 0;
    const hasVariant = variants.some(isForTarget) || item.needs.some((need) => isForTarget(need.name));
    const needsBuild = variants.length > 1 || addons.length > 0 || existsSync(join(folder, "binding.gyp"));
    if (!needsBuild || hasVariant || addons.includes(target)) return [item];
    if (!optional) faults.push(`${name} has no build for ${target}`);
    all.delete(name + folder);
    return [];
  };

  const roots = wanted.flatMap(visit);
  for (const { name, manifest, linked } of boundary ? [] : roots) {
    const range = validRange(declared[name] ?? "");
    const isStale = range && range !== "*" && !satisfies(manifest.version ?? "", range, { includePrerelease: true });
    if (isStale && !linked) faults.push(`${name} is out of date`);
  }
  return { roots, all: [...all.values()], faults };
}

/** Paths on disk by their names in the package. */
export function filesOf(job: Job, { folder, linked }: Package): [name: string, path: string][] {
  return job.round.once(["package files", folder], () => {
    if (linked) return [...localFiles(folder)].map(([name, { path = "" }]) => [name, path]);
    const files = walk(folder, ({ name, base }) => name !== "node_modules" && !isCredential(base));
    return files.map(({ name, path }) => [name, path]);
  });
}

export function cpuOf({ source }: Job): string {
  return source.architecture === "arm64" ? "arm64" : "x64";
}

/** The file or folder that a dependency's range names, if it is a local one. */
export function localPath(range: string | undefined, folder: string): string | undefined {
  const path = /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)/.exec(range ?? "")?.[1];
  return path && resolve(folder, path);
}

export function locate(name: string, range: string | undefined, from: string[], boundary?: string): string | undefined {
  const installed = from
    .flatMap(upwards)
    .filter((folder) => !boundary || contains(boundary, folder))
    .map((folder) => join(folder, "node_modules", name));
  const local = boundary ? undefined : localPath(range, from[0] ?? "");
  const folder = [...(local ? [local] : []), ...installed].find((place) => existsSync(join(place, "package.json")));
  return folder && realpathSync(folder);
}

function dependenciesOf({ manifest, folder }: Package, declared: Ranges): Wanted[] {
  const { dependencies = {}, optionalDependencies = {}, peerDependencies = {}, peerDependenciesMeta = {} } = manifest;
  // An optional peer that the project does not declare is there by chance, often as a development tool.
  const peers = Object.entries(peerDependencies).filter(
    ([name]) => name in declared || !peerDependenciesMeta[name]?.optional,
  );
  return Object.entries({ ...Object.fromEntries(peers), ...dependencies, ...optionalDependencies })
    .filter(([name]) => !isPulumi(name))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, range]) => {
      return { name, range, from: [folder], optional: name in optionalDependencies || !(name in dependencies) };
    });
}

function addonsOf(job: Job, item: Package): Binary[] {
  const addons = filesOf(job, item).filter(([name]) => name.endsWith(".node"));
  return addons.flatMap(([, path]) => contentOf(job, path).inspect().binary ?? []);
}

/** Reads `os`, `cpu` or `libc` as npm does. */
function allows(field: string | string[] = [], value: string): boolean {
  const list = [field].flat();
  if (list.includes(`!${value}`)) return false;
  return list.includes(value) || list.includes("any") || list.every((item) => item.startsWith("!"));
}
