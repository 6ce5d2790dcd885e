import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";
import { parseFile } from "../contents";
import { contains, findProjectFile, upwards } from "../exclusions";
import { PackagingError } from "../packaging-error";
import type { Job } from "../round";
import { isPulumi, readPyproject, type Requirements } from "./pyproject";

const INCLUDE = /^(?:-([rc])|--(r)equirement|--(c)onstraint)[\s=]*(.+)$/;
const FIND_LINKS = /^(?:-f|--find-links)[\s=]*(?!.*:\/\/)(.+)$/;
const LOCAL = /^(?:[\w.-]+\s*@\s*)?((?:file:|\.|\/|[\w-]+\/|[\w.-]+\.whl).*?)(\[[^\]]*\])?(\s*;.*)?$/;

/** The dependencies declared nearest to the entry, if there are any beside Pulumi's. */
export function findRequirements({ source, round }: Job): Requirements | undefined {
  const folders = upwards(dirname(join(source.root, source.entry))).filter((folder) => contains(source.root, folder));
  for (const folder of folders) {
    const { isDeclared, requirements } = round.once(["requirements", folder], () => requirementsIn(folder));
    if (isDeclared) return requirements;
  }
  return undefined;
}

function requirementsIn(folder: string): { isDeclared: boolean; requirements?: Requirements } {
  const [list, project] = [join(folder, "requirements.txt"), join(folder, "pyproject.toml")];
  const files = [list, project].filter((file) => existsSync(file));
  for (const file of files) {
    const requirements = file === project ? readPyproject(file) : readList(file);
    if (requirements.packages.length + requirements.locals.length > 0) return { isDeclared: true, requirements };
  }
  if (!files.includes(list)) refusePipfile(join(folder, "Pipfile"));
  return { isDeclared: files.includes(list) };
}

function refusePipfile(file: string): void {
  const { packages = {} } = existsSync(file) ? parseFile<{ packages?: object }>(file, parse) : {};
  if (Object.keys(packages).every(isPulumi)) return;
  throw new PackagingError(`${file} cannot be installed from. Run "pipenv requirements > requirements.txt" beside it.`);
}

/** Flattens a requirements file and those that it includes, so that the result stands alone. */
function readList(file: string): Requirements {
  const result: Requirements = { file, packages: [], constraints: [], options: [], locals: [], wheelFolders: [] };
  const seen = new Set<string>();
  const existing = (name: string, from: string): string => {
    const path = pathOf(name, from);
    if (existsSync(path)) return path;
    throw new PackagingError(`${from} names ${path}, which does not exist. Correct the path.`);
  };
  const read = (path: string, into: string[]): void => {
    if (seen.has(path)) return;
    seen.add(path);
    if (!statSync(path).isFile()) throw new PackagingError(`${path} is not a file of requirements. Name one.`);
    for (const line of linesOf(path)) {
      const [, short, long, constraint, included] = INCLUDE.exec(line) ?? [];
      const wheels = FIND_LINKS.exec(line)?.[1];
      const [, local, extras = "", marker = ""] = LOCAL.exec(line) ?? [];
      if (included && !included.includes("://")) {
        read(existing(included, path), (short ?? long ?? constraint) === "c" ? result.constraints : into);
      } else if (wheels) result.wheelFolders.push(existing(wheels, path));
      else if (included) into.push(line);
      else if (line.startsWith("-")) result.options.push(line);
      else if (isPulumi(line) || isGeneratedSdk(local, path)) continue;
      else if (!local) into.push(line);
      else if (existing(local, path) === dirname(file) && existsSync(join(dirname(file), "pyproject.toml"))) {
        into.push(...readPyproject(join(dirname(file), "pyproject.toml")).packages);
      } else result.locals.push({ path: existing(local, path), suffix: extras + marker });
    }
  };
  read(file, result.packages);
  return result;
}

function pathOf(name: string, from: string): string {
  if (!name.startsWith("file://")) return resolve(dirname(from), name.replace(/^file:/, ""));
  try {
    return fileURLToPath(name);
  } catch {
    throw new PackagingError(`${from} names ${name}, which is no path on this machine. Start it with file:///.`);
  }
}

function isGeneratedSdk(local: string | undefined, from: string): boolean {
  return /^(\.\/)?sdks[/\\]/.test(local ?? "") && findProjectFile(dirname(from)) !== undefined;
}

function linesOf(path: string): string[] {
  const bytes = readFileSync(path);
  // `pip freeze > requirements.txt` writes UTF-16 in Windows PowerShell, and pip reads that.
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8")
    .decode(bytes)
    .replace(/(^|[ \t])#.*/gm, "")
    .replace(/\\\r?\n/g, " ")
    .split("\n")
    .map((line) => line.trim().replace(/^(-e|--editable)[\s=]+/, ""))
    .filter((line) => line);
}
