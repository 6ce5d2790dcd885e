import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { type Content, type Layer, readText, textContent } from "../contents";
import { contains, nameIn } from "../exclusions";
import { contentOf, neededFiles, projectFiles } from "../project-files";
import type { Job } from "../round";
import { bundle } from "./bundle";
import { compile, type Compiled, compileOwnCode, isTypeScript } from "./compile";
import { findDependencies, importedPackages, nodeModules, packageName } from "./dependencies";
import { checkEngine, isPulumi, projectAt, projectOf, readManifest } from "./manifest";

const JAVASCRIPT = /\.[cm]?js$/;
/** Signs that code loads a module that cannot be known before it runs. */
const LOADS_BY_NAME = /\bcreateRequire\b|\brequire\.resolve\b|\b(require|import)\s*\(\s*(?!["'][^"']*["']\s*[,)])/;

export async function layersOf(job: Job): Promise<Layer[]> {
  const { root } = job.source;
  const { folder, manifest } = projectOf(job);
  const isInside = contains(root, folder);
  if (isInside && !Object.keys(manifest.dependencies ?? {}).some(isPulumi)) {
    checkEngine(job, manifest, join(folder, "package.json"), "Widen the range, or remove it.");
  }
  const own = await compileOwnCode(job);
  // Code that reaches outside its folder cannot keep its layout in a zip.
  const reachesOut = own.files.some((file) => !contains(root, resolve(root, file))) || (!isInside && manifest.imports);
  return reachesOut || own.files.some(isTypeScript) ? bundled(job, own) : asWritten(job, own);
}

async function bundled(job: Job, own: Compiled): Promise<Layer[]> {
  const { source } = job;
  const files = projectFiles(job);
  const imported = importedPackages(job, own);
  const { quoted, loadsByName } = survey(job, own.files);
  const loaded = Object.keys(projectOf(job).production).filter(
    (name) => quoted.has(name) && !imported.includes(name) && (loadsByName || imported.length > 0),
  );
  const dependencies = await findDependencies(job, [...imported, ...loaded], own);
  const { code, format, kept } = await bundle(job, own, dependencies, loaded);

  const scope = posix.join(posix.dirname(source.deployedEntry), "package.json");
  const original = files.has(scope) ? readManifest(join(source.root, posix.dirname(scope))) : {};
  const generated = new Map([
    [source.deployedEntry, textContent(code)],
    [scope, textContent(JSON.stringify({ ...original, type: format === "esm" ? "module" : "commonjs" }))],
  ]);
  return [files, nodeModules(job, kept, true), generated];
}

async function asWritten(job: Job, own: Compiled): Promise<Layer[]> {
  const { round } = job;
  const { production, manifest, shared } = projectOf(job);
  const files = projectFiles(job);
  const needed = neededFiles(job, files, [job.source.entry, ...own.files]);
  const imported = importedPackages(job, own);
  const { loadsByName, quoted } = survey(job, own.files);

  let names = imported.filter((name) => name in production || !manifest.devDependencies?.[name]);
  if (imported.length > 0 || loadsByName) {
    const all = round.once(["survey", round.idOf(files)], () => {
      return survey(
        job,
        [...files.keys()].filter((name) => JAVASCRIPT.test(name)),
      );
    });
    names = [
      ...names,
      ...Object.keys(production).filter((name) => !shared || quoted.has(name) || all.quoted.has(name)),
    ];
  }
  const { roots } = await findDependencies(job, names, own);
  await refuseMissing(
    job,
    own,
    imported.filter((name) => !(name in production) && !roots.some((root) => root.name === name)),
  );
  return [scopes(job, quoted.has("package.json")), files, needed, nodeModules(job, roots), launcher(job)];
}

/** Has esbuild report each import of these packages with its line, unless the code catches the failure. */
async function refuseMissing({ source }: Job, own: Compiled, missing: string[]): Promise<void> {
  if (missing.length === 0) return;
  const isMissing = (path: string): boolean => missing.includes(packageName(path));
  const alias = Object.fromEntries(missing.map((name) => [name, `${name}/.missing`]));
  const external = own.externals.filter((path) => !isMissing(path));
  await compile(source, { format: own.format, tsconfigRaw: {}, alias, external }).catch((error: Error) => {
    error.message = error.message.replace(/"[^"]*" \(originally ("[^"]*")\)/g, "$1");
    throw error;
  });
}

/** What the strings in the files could name, such as a logger's transport or a database driver. */
function survey({ source, round }: Job, files: string[]): { quoted: Set<string>; loadsByName: boolean } {
  const surveys = files.map((file) =>
    round.once(["strings", source.root, file], () => {
      const text = readText(resolve(source.root, file)).replace(
        /^\s*(import|export)\b[^"'`;()]*\bfrom\s*["'].*?["']/gm,
        "",
      );
      const strings = text.match(/(?<=["'`])[\w@./-]+(?=["'`])/g) ?? [];
      const names = strings.map((value) => (value.endsWith("package.json") ? "package.json" : packageName(value)));
      return { names, loadsByName: LOADS_BY_NAME.test(text) };
    }),
  );
  return {
    quoted: new Set(surveys.flatMap(({ names }) => names)),
    loadsByName: surveys.some((one) => one.loadsByName),
  };
}

/** Stands in for a package.json that is not deployed, with only what tells Node how to load the code. */
function scopes(job: Job, isRead: boolean): Layer {
  const { root } = job.source;
  const layer = new Map<string, Content>();
  for (const { folder, manifest } of [projectAt(job, root), projectOf(job)]) {
    const name = contains(root, folder) ? nameIn(root, join(folder, "package.json")) : "package.json";
    const { type, imports } = manifest;
    const text = JSON.stringify({ ...(type === "module" && { type }), imports });
    layer.set(name, isRead && existsSync(join(root, name)) ? contentOf(job, join(root, name)) : textContent(text));
  }
  return layer;
}

/** AgentCore starts only `.js` files, so one of those starts an `.mjs` or `.cjs` entry as the main module. */
function launcher({ source }: Job): Layer {
  if (source.entry === source.deployedEntry) return new Map();
  const entry = JSON.stringify(posix.basename(source.entry));
  const code = `Promise.all([import("node:module"), import("node:path")]).then(([{ Module }, path]) => {
  process.argv[1] = path.join(typeof __dirname === "string" ? __dirname : path.dirname(process.argv[1]), ${entry});
  Module.runMain();
});
`;
  return new Map([[source.deployedEntry, textContent(code)]]);
}
