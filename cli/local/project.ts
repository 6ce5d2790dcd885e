import fs from "node:fs";
import path from "node:path";
import { load } from "js-yaml";
import { Failure } from "../failure";

/** In the order in which Pulumi looks for them. */
const PROJECT_FILES = ["Pulumi.json", "Pulumi.yaml", "Pulumi.yml"];

interface ProjectFile {
  name?: unknown;
  main?: unknown;
  packages?: Record<string, string | { source?: string } | null>;
  plugins?: { providers?: ({ name?: string; path?: string } | null)[] };
}

export interface Project {
  folder: string;
  name: string;
  /** Where the program runs, which `main` can move. */
  programFolder: string;
  /** The providers that the project file brings along, each with its path or other source. */
  providers: { name: string; source: string }[];
}

/** Reads as much of the project file as `local` needs. Pulumi checks the rest. */
export function readProject(folder: string): Project {
  const file = PROJECT_FILES.find((name) => fs.existsSync(path.join(folder, name)));
  if (!file) throw new Failure(`there is no Pulumi.yaml in ${folder}. Run this in your Pulumi project's folder.`);
  const { name, main, packages, plugins } = parse(path.join(folder, file)) ?? {};
  if (typeof name !== "string") throw new Failure(`${file} has no \`name\`. Add one, such as \`name: shop\`.`);

  const fromPackages = Object.entries(packages ?? {}).map(([name, entry]) => ({
    name,
    source: String(typeof entry === "string" ? entry : entry?.source).replace(/@[^/]*$/, ""),
  }));
  const fromPlugins = [plugins?.providers ?? []]
    .flat()
    .map((plugin) => ({ name: String(plugin?.name), source: String(plugin?.path) }));
  const entry = path.resolve(folder, String(main ?? "."));
  const programFolder = fs.statSync(entry, { throwIfNoEntry: false })?.isFile() ? path.dirname(entry) : entry;
  return { folder, name, programFolder, providers: [...fromPackages, ...fromPlugins] };
}

function parse(file: string): ProjectFile | null {
  try {
    return load(fs.readFileSync(file, "utf8")) as ProjectFile | null;
  } catch (error) {
    // The lines after the first quote the file.
    throw new Failure(`cannot read ${path.basename(file)}: ${(error as Error).message.split("\n")[0]}`);
  }
}
