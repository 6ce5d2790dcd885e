import { copyFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { SourceCode } from "../../../tree/source-code";
import { targetOf } from "../binaries";
import { type Content, type Layer, textContent } from "../contents";
import { cachedInstall, fingerprint, localFiles } from "../install-cache";
import { type Outcome, runInstaller } from "../installer";
import { PackagingError } from "../packaging-error";
import { contentOf } from "../project-files";
import type { Job } from "../round";
import { walk } from "../walk";
import { isPulumi, type Requirements } from "./pyproject";

interface Target {
  version: string;
  machine: "aarch64" | "x86_64";
  /** The newest glibc 2.x that its wheels may need. */
  glibc: number;
}

interface Installer {
  name: string;
  buildWheel(folder: string, into: string): Promise<Outcome>;
  install(args: string[]): Promise<Outcome>;
}

/** What installers note about the machine and the run. */
const INSTALL_RECORD = /^\.lock$|__pycache__|\.dist-info\/(RECORD|INSTALLER|REQUESTED|direct_url\.json|uv_\w+\.json)$/;
const SHEBANG = /^#!\/bin\/sh\n'''exec'.*\n' '''|^#!.*python.*/;

/** pip picks wheels for the target, but judges markers such as `sys_platform` by this machine unless it is told. */
const PIP_FOR_TARGET = `
import json, runpy, sys
from pip._vendor.packaging import markers
target = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
markers.default_environment = lambda: dict(target)
runpy.run_module("pip", run_name="__main__")
`;

/** The dependencies, as wheels for the target, laid out for the top of a zip. */
export function sitePackages(job: Job, requirements: Requirements): Promise<Layer> {
  const target = targetFor(job.source);
  return job.round.once(["site packages", requirements.file, target], async () => {
    const { packages, constraints, options, locals, wheelFolders } = requirements;
    const contents = [
      ...locals.map(({ path, suffix }) => fingerprint(path) + suffix),
      ...wheelFolders.map(fingerprint),
    ];
    const key = [target, packages, constraints, options, contents];
    const folder = await cachedInstall(key, (draft) => install(job, requirements, target, draft));
    return job.round.once(["installed", folder], () => {
      const files = walk(folder, ({ name }) => !isPulumi(name) && !INSTALL_RECORD.test(name));
      return new Map(files.map(({ name, path }) => [name, portable(name, contentOf(job, path))]));
    });
  });
}

/** Lambda's Python before 3.12 runs on Amazon Linux 2, and all else on Amazon Linux 2023. */
function targetFor({ host, version, architecture }: SourceCode): Target {
  const isOld = host === "function" && Number(version.split(".")[1]) < 12;
  return { version, machine: architecture === "arm64" ? "aarch64" : "x86_64", glibc: isOld ? 17 : 34 };
}

/** A script starts with the path of the Python that installed it. */
function portable(name: string, content: Content): Content {
  if (!name.startsWith("bin/") || content.inspect().binary) return content;
  return { ...textContent(content.read().toString().replace(SHEBANG, "#!/usr/bin/env python3")), executable: true };
}

async function install(job: Job, requirements: Requirements, target: Target, draft: string): Promise<string> {
  const { file, packages, constraints, options, locals, wheelFolders } = requirements;
  const installer = await findInstaller(file, target, draft);
  const platform = `Python ${target.version} on ${targetOf(job.source)}`;
  job.progress(`Installing the dependencies of ${file} with ${installer.name} for ${platform}`);

  const lines = [...options, ...wheelFolders.map((folder) => `--find-links ${pathToFileURL(folder)}`), ...packages];
  for (const [index, { path, suffix }] of locals.entries()) {
    const archive = statSync(path).isFile() ? path : await wheelOf(path, installer, join(draft, `local-${index}`));
    lines.push(archive + suffix.replace(";", " ;"));
  }
  const site = join(draft, "site");
  mkdirSync(site);
  writeFileSync(join(draft, "requirements.txt"), lines.join("\n"));
  writeFileSync(join(draft, "constraints.txt"), constraints.join("\n"));
  const files = ["-r", "requirements.txt", "-c", "constraints.txt", "--target", site];
  const { ok, output } = await installer.install([...files, "--only-binary=:all:", "--python-version", target.version]);
  if (ok) return site;
  throw new PackagingError(
    `${installer.name} could not install ${file} for ${platform}. Each dependency needs a wheel for that platform: ` +
      `check its name and your access to the index, or choose a version that has one.\n${output}`,
  );
}

/** Builds from a copy, as a build leaves files in its folder. */
async function wheelOf(folder: string, installer: Installer, scratch: string): Promise<string> {
  const [copy, wheels] = [join(scratch, "source"), join(scratch, "wheels")];
  for (const [name, { path = "" }] of localFiles(folder)) {
    mkdirSync(dirname(join(copy, name)), { recursive: true });
    copyFileSync(path, join(copy, name));
  }
  const { ok, output } = await installer.buildWheel(copy, wheels);
  const wheel = ok && readdirSync(wheels).find((name) => name.endsWith(".whl"));
  if (wheel) return join(wheels, wheel);
  throw new PackagingError(`${installer.name} could not build a wheel of ${folder}. Correct that project.\n${output}`);
}

async function findInstaller(file: string, { version, machine, glibc }: Target, cwd: string): Promise<Installer> {
  if ((await runInstaller("uv", ["--version"], cwd)).ok) {
    const platform = ["--python-platform", `${machine}-manylinux_2_${glibc}`, "--link-mode=copy"];
    return {
      name: "uv",
      buildWheel: (folder, into) => runInstaller("uv", ["build", "--wheel", "--out-dir", into, folder], cwd),
      install: (args) =>
        runInstaller("uv", ["pip", "install", ...args, ...platform], cwd, { UV_COMPILE_BYTECODE: "0" }),
    };
  }
  const env = { PIP_REQUIRE_VIRTUALENV: "0", PIP_USER: "0", PIP_NO_INPUT: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" };
  const tags = [...Array.from({ length: glibc - 4 }, (_, older) => `manylinux_2_${glibc - older}`), "manylinux2014"];
  const platform = [...tags.map((tag) => `--platform=${tag}_${machine}`), "--implementation=cp", "--no-compile"];
  const markers = JSON.stringify({
    os_name: "posix",
    sys_platform: "linux",
    platform_system: "Linux",
    platform_machine: machine,
    python_version: version,
    python_full_version: `${version}.99`,
  });
  for (const python of ["python3", "python"]) {
    const run = (...args: string[]): Promise<Outcome> => runInstaller(python, args, cwd, env);
    if (!(await run("-c", "import pip")).ok) continue;
    return {
      name: "pip",
      buildWheel: (folder, into) => run("-m", "pip", "wheel", "--no-deps", "--wheel-dir", into, folder),
      install: (args) => run("-c", PIP_FOR_TARGET, markers, "install", ...args, ...platform),
    };
  }
  throw new PackagingError(
    `${file} has dependencies, which need uv or Python with pip. Install one and put it on the PATH.`,
  );
}
