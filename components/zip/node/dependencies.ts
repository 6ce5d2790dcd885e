import { realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { targetOf } from "../binaries";
import type { Content, Layer } from "../contents";
import { PackagingError } from "../packaging-error";
import { Patterns } from "../patterns";
import { contentOf } from "../project-files";
import type { Job } from "../round";
import type { Compiled } from "./compile";
import { install } from "./install";
import { findLockfile } from "./lockfile";
import { checkEngine, isPulumi, projectOf } from "./manifest";
import { filesOf, locate, type Package, type PackageGraph, readGraph, type Wanted } from "./package-graph";

export interface Dependencies extends PackageGraph {
  /** The folder in the cache that they were installed in, unless they are the project's own. */
  installedIn?: string;
}

/** Only packages that depend on each other in a circle of conflicting versions nest this deep. */
const MAX_NESTING = 30;

/** The packages that the code imports, less those that Lambda brings along and the project does not pin. */
export function importedPackages(job: Job, { externals }: Compiled): string[] {
  const { source } = job;
  const names = externals.filter((path) => !isBuiltin(path) && /^[@\w][^:]*$/.test(path)).map(packageName);
  const pulumi = names.find(isPulumi);
  if (pulumi) {
    throw new PackagingError(
      `${join(source.root, source.entry)} imports ${pulumi}, which belongs to the Pulumi program and is never deployed. ` +
        `Move the code that both use to a file that does not import it.`,
    );
  }
  return [...new Set(names)].filter((name) => !isProvided(job, name));
}

export function isProvided(job: Job, name: string): boolean {
  return job.source.host === "function" && name.startsWith("@aws-sdk/") && !(name in projectOf(job).production);
}

export function packageName(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/**
 * Finds the named packages and all that they need. The project's own node_modules serves if it is complete, agrees
 * with the lockfile and suits the target. A name that is neither declared nor installed is left out.
 */
export function findDependencies(job: Job, names: string[], { files }: Compiled): Promise<Dependencies> {
  const { source, round } = job;
  const project = projectOf(job);
  const { folder, manifest, production } = project;
  const ranges = { ...manifest.devDependencies, ...production };
  const importers = [...new Set([folder, ...files.map((file) => dirname(join(source.root, file)))])];
  const wanted = [...new Set(names)].sort().flatMap((name): Wanted[] => {
    const range = ranges[name];
    const from = importers.find((importer) => locate(name, undefined, [importer]));
    if (range === undefined && !from) return [];
    const optional = name in (manifest.optionalDependencies ?? {});
    return [{ name, range, from: [folder, ...(from ? [from] : [])], optional }];
  });

  return round.once(["dependencies", folder, wanted, source.architecture], async () => {
    const lockfile = round.once(["lockfile", folder], () => findLockfile(project));
    const own = readGraph(job, wanted, production);
    const isLocked = ({ linked, name, manifest }: Package): boolean =>
      linked || !lockfile || lockfile.holds(manifest.name ?? name, manifest.version ?? "");
    const declared = wanted.filter(({ range }) => range !== undefined);
    const isComplete = declared.every(({ name, range }) => locate(name, range, importers));
    if (own.faults.length === 0 && isComplete && (declared.length === 0 || own.all.every(isLocked))) return own;

    // Installing a name that the user never declared could fetch a stranger's package.
    const needed = { ...production, ...Object.fromEntries(declared.map(({ name, range = "" }) => [name, range])) };
    const undeclared = wanted.find(({ range }) => range === undefined);
    if (declared.length === 0) throw unusable(job, own.faults, undeclared);
    const installedIn = realpathSync(await install(job, project, needed, lockfile));
    const there = wanted.map((item) => ({ ...item, from: [installedIn] }));
    const graph = readGraph(job, there, production, installedIn);
    if (graph.faults.length > 0) throw unusable(job, graph.faults, undeclared);
    return { ...graph, installedIn };
  });
}

function unusable(job: Job, faults: string[], undeclared: Wanted | undefined): PackagingError {
  const { host, root, entry } = job.source;
  const fix = faults.some((fault) => fault.includes("no build"))
    ? `Use a version or another package that comes with a build for ${targetOf(job.source)}, or ` +
      (host === "agent" ? "deploy the agent from a Dockerfile." : `change the function's "architecture".`)
    : `Add ${undeclared?.name ?? "what is missing"} to "dependencies" in package.json.`;
  return new PackagingError(
    `The dependencies of ${join(root, entry)} cannot be deployed: ${faults.join("; ")}. ${fix}`,
  );
}

/** A node_modules for these packages. Its layout follows from their dependencies, whichever manager installed them. */
export function nodeModules(job: Job, roots: Package[], forBundle = false): Layer {
  const { source, round } = job;
  const key = [roots.map(({ name, folder }) => [name, folder]), source.patterns, source.host, source.architecture];
  return round.once(["node_modules", forBundle, ...key], () => {
    const layer = new Map<string, Content>();
    const patterns = new Patterns(source.patterns.filter((pattern) => /^!?(\.\/|\*\*\/)?node_modules/.test(pattern)));
    for (const [place, item] of layOut(roots)) {
      checkEngine(job, item.manifest, `The dependency ${item.name} of ${source.root}`, "Use a version that allows it.");
      // Those who bundle often exclude all packages, not knowing that some cannot be bundled.
      const ignoresPatterns = forBundle && patterns.decide(`${place}/package.json`) === false;
      for (const [file, path] of filesOf(job, item)) {
        const name = `${place}/${file}`;
        if (!ignoresPatterns && patterns.decide(name) === false) continue;
        const content = contentOf(job, path);
        // Some packages come with a build for every platform.
        const binary = file.endsWith(".node") && content.inspect().binary;
        if (!binary || binary === targetOf(source)) layer.set(name, content);
      }
    }
    return layer;
  });
}

function layOut(roots: Package[]): Map<string, Package> {
  const places = new Map(roots.map((root) => [`node_modules/${root.name}`, root]));
  for (const [place, item] of places) {
    const steps = place.split(/\/(?=node_modules\/)/);
    if (steps.length > MAX_NESTING) {
      throw new PackagingError(`${item.name} depends on another version of itself in a circle. Pin one version of it.`);
    }
    for (const need of item.needs) {
      const own = `node_modules/${need.name}`;
      const visible = [...steps.map((_, up) => [...steps.slice(0, steps.length - up), own].join("/")), own]
        .map((candidate) => places.get(candidate))
        .find((found) => found);
      if (!visible) places.set(own, need);
      else if (!isSame(visible, need)) places.set(`${place}/${own}`, need);
    }
  }
  return places;
}

function isSame(a: Package, b: Package): boolean {
  if (a.linked || b.linked || !a.manifest.version) return a.folder === b.folder;
  return a.manifest.name === b.manifest.name && a.manifest.version === b.manifest.version;
}
