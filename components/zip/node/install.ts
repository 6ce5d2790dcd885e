import { copyFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { dump, load } from "js-yaml";
import { targetOf } from "../binaries";
import { parseFile, readText } from "../contents";
import { cachedInstall, fingerprint } from "../install-cache";
import { runInstaller } from "../installer";
import { PackagingError } from "../packaging-error";
import type { Job } from "../round";
import type { Lockfile } from "./lockfile";
import { type Project, type Ranges, readManifest } from "./manifest";
import { cpuOf, localPath, locate } from "./package-graph";

/**
 * Installs the dependencies for the target in the user's cache, and gives the folder that holds their node_modules.
 * The package.json there lacks Pulumi and the development tools, so the lockfile cannot be frozen; each manager still
 * keeps its versions for what is left. Install scripts would build for this machine, so they do not run.
 */
export function install(job: Job, project: Project, ranges: Ranges, lockfile: Lockfile | undefined): Promise<string> {
  const home = lockfile?.folder ?? project.folder;
  const { overrides, resolutions, pnpm, packageManager } = readManifest(home);
  const manager = lockfile?.manager ?? /^(pnpm|yarn)@/.exec(packageManager ?? "")?.[1] ?? "npm";
  const supportedArchitectures = { os: ["linux"], cpu: [cpuOf(job)], libc: ["glibc"] };
  const locals: string[] = [];
  const manifest = { private: true, dependencies: {} as Ranges, optionalDependencies: {} as Ranges };
  for (const [name, range] of Object.entries(ranges)) {
    const local = localSource(project, name, range);
    if (local) locals.push(fingerprint(local));
    const group = project.manifest.optionalDependencies?.[name] ? "optionalDependencies" : "dependencies";
    manifest[group][name] = local ? `file:${local}` : range;
  }
  const settings = { overrides, resolutions, packageManager, pnpm: { ...pnpm, supportedArchitectures } };
  const workspace = readYaml(join(home, "pnpm-workspace.yaml"));

  return cachedInstall([manager, manifest, settings, workspace, lockfile?.text, locals], async (draft) => {
    job.progress(`Installing the dependencies of ${project.folder} with ${manager} for ${targetOf(job.source)}`);
    const write = (name: string, text: string): void => writeFileSync(join(draft, name), text);
    write("package.json", JSON.stringify({ ...manifest, ...settings }));
    if (lockfile) write(lockfile.name, lockfile.text);
    for (const name of [".npmrc", ".yarnrc"]) {
      const file = [project.folder, home].map((folder) => join(folder, name)).find((path) => existsSync(path));
      if (file) copyFileSync(file, join(draft, name));
    }

    let args: string[];
    if (manager === "npm") {
      args = [
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--prefer-offline",
        "--install-links",
        "--include=optional",
      ];
      args.push("--no-bin-links", "--os=linux", `--cpu=${cpuOf(job)}`, "--libc=glibc", "--force");
    } else if (manager === "pnpm") {
      write("pnpm-workspace.yaml", dump({ ...workspace, packages: ["."], supportedArchitectures }));
      args = ["--ignore-scripts", "--no-frozen-lockfile", "--prefer-offline", "--config.node-linker=hoisted"];
    } else if (lockfile ? lockfile.text.includes("__metadata:") : !packageManager?.startsWith("yarn@1.")) {
      const { yarnPath, ...own } = readYaml(join(home, ".yarnrc.yml"));
      const ours = { nodeLinker: "node-modules", enableImmutableInstalls: false, supportedArchitectures };
      const release = typeof yarnPath === "string" && { yarnPath: resolve(home, yarnPath) };
      write(".yarnrc.yml", dump({ ...own, ...release, ...ours }));
      args = ["--mode=skip-build"];
    } else {
      args = ["--ignore-scripts", "--non-interactive", "--ignore-platform", "--ignore-engines"];
    }

    const { found, ok, output } = await runInstaller(manager, ["install", ...args], draft);
    const subject = `the dependencies of ${join(project.folder, "package.json")}`;
    if (!found) throw new PackagingError(`${manager} is needed for ${subject}. Install it and put it on the PATH.`);
    if (!ok) {
      throw new PackagingError(
        `${manager} could not install ${subject}. Check their names and versions, and your access to the registry.\n${output}`,
      );
    }
    // The rest of the draft has registry credentials.
    const kept = join(draft, "kept");
    for (const folder of [kept, join(draft, "node_modules")]) mkdirSync(folder, { recursive: true });
    renameSync(join(draft, "node_modules"), join(kept, "node_modules"));
    return kept;
  });
}

/** Where a `file:` dependency or a member of the workspace is. */
function localSource({ folder }: Project, name: string, range: string): string | undefined {
  const path = localPath(range, folder);
  if (path && !existsSync(path)) {
    throw new PackagingError(
      `${join(folder, "package.json")} takes ${name} from ${path}, which does not exist. Correct the path.`,
    );
  }
  const installed = locate(name, range, [folder]);
  return path ?? (installed?.split(sep).includes("node_modules") ? undefined : installed);
}

function readYaml(path: string): Record<string, unknown> {
  return existsSync(path) && readText(path).trim() ? parseFile(path, load) : {};
}
