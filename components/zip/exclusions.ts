import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { load } from "js-yaml";
import picomatch from "picomatch";
import { parseFile } from "./contents";

type Matcher = (name: string) => boolean;

function names(...globs: string[]): Matcher {
  return picomatch(
    globs.flatMap((line) => line.split(" ")),
    { dot: true, nocase: true },
  );
}

// These two lists also go into Docker's ignore files, which know no braces.
export const FORBIDDEN_NAMES: readonly string[] =
  ".env* .git .agentcore .pulumi Pulumi*.yaml Pulumi*.yml Pulumi.json Pulumi.*.json".split(" ");
export const CREDENTIAL_NAMES: readonly string[] = [
  "*.env .npmrc .yarnrc .yarnrc.yml .pypirc .netrc _netrc pip.conf .git-credentials",
  ".aws .ssh .gnupg .docker .kube .azure id_rsa id_ecdsa id_ed25519 *.tfstate *.tfstate.backup",
].flatMap((line) => line.split(" "));

/** No pattern adds these. */
export const isForbidden: Matcher = names(...FORBIDDEN_NAMES);

/** Only a pattern that spells the name out adds these; `**` does not. */
export const isCredential: Matcher = names(...CREDENTIAL_NAMES);

/** What no deployed code needs, wherever it is. */
export const isLitter: Matcher = names(
  "node_modules __pycache__ *.py[co] .{mypy,pytest,ruff}_cache .tox .nox .cache .turbo .nyc_output .coverage",
  ".eslintcache *.tsbuildinfo .serverless .terraform .yarn .pnp.* .pnpm-store .gradle .hg .svn .github",
  ".DS_Store Thumbs.db desktop.ini .idea .vscode *.sw[op] *~ .#* #*# {npm,yarn,pnpm}-{debug,error}.log",
);

/** What describes or builds a project, and TypeScript, which is deployed as a bundle. */
export const isBuildInput: Matcher = names(
  "{serverless,ai}.{yml,yaml} .gitignore .gitattributes *.{ts,mts,cts,tsx} tsconfig*.json",
  "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-{lock,workspace}.yaml bun.lock bun.lockb",
  "requirements*.txt pyproject.toml uv.lock poetry.lock .python-version",
);

const PROGRAM_FILES: Record<string, string> = {
  nodejs: "index.{js,mjs,cjs}",
  python: "__main__.py",
  go: "*.go go.{mod,sum,work} go.work.sum vendor",
  java: "pom.xml target build {build,settings}.gradle{,.kts} gradle gradlew{,.bat} mvnw{,.cmd} .mvn src/main/java",
  dotnet: "*.{cs,fs,vb,csproj,fsproj,vbproj,sln} obj bin/{Debug,Release}",
  yaml: "Main.yaml",
};

export function findProjectFile(folder: string): string | undefined {
  return ["Pulumi.yaml", "Pulumi.yml"].map((name) => join(folder, name)).find((path) => existsSync(path));
}

/** Tells which absolute paths belong to the Pulumi program in this folder, if it has one. */
export function programIn(folder: string): Matcher | undefined {
  const file = findProjectFile(folder);
  if (!file) return undefined;
  const project = parseFile<{ runtime?: string | { name?: string }; main?: string }>(file, load);
  const runtime = (typeof project.runtime === "string" ? project.runtime : project.runtime?.name) ?? "";
  const manifest = join(folder, "package.json");
  const nodeMain =
    runtime === "nodejs" && existsSync(manifest) && parseFile<{ main?: string }>(manifest, JSON.parse).main;
  const main = resolve(folder, project.main ?? (nodeMain || "."));
  const isFile = /\.([cm]?[jt]s|py|jar|dll)$/.test(main);
  const isOwn = names("package.json sdks");
  const isSource = names(PROGRAM_FILES[runtime] ?? "package.json");
  if (isFile) return (path) => path === main || isOwn(nameIn(folder, path));
  return (path) => isOwn(nameIn(folder, path)) || isOwn(nameIn(main, path)) || isSource(nameIn(main, path));
}

/** Whether a path that was reached from `root` by a link or an import leads to something that must stay here. */
export function leadsToSecret(root: string, path: string): boolean {
  for (let part = path; !contains(part, root) && part !== dirname(part); part = dirname(part)) {
    const name = relative(dirname(part), part);
    if (isForbidden(name) || isCredential(name) || isVirtualenv(part)) return true;
  }
  return false;
}

/** Where those of the files that exist really are. */
export function realPaths(files: Iterable<string>): string[] {
  return [...files].filter((path) => existsSync(path)).map((path) => realpathSync(path));
}

export function isVirtualenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** The path as a zip would name it. */
export function nameIn(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The folder and those above it, nearest first. */
export function upwards(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upwards(dirname(folder))];
}
