import { isBuiltin } from "node:module";
import { dirname, join, posix, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import type { SourceCode } from "../../../tree/source-code";
import { readText } from "../contents";
import { contains, nameIn } from "../exclusions";
import { refuseSecret } from "../project-files";
import type { Job } from "../round";
import { compile, type Compiled, isTypeScript } from "./compile";
import { type Dependencies, isProvided, packageName } from "./dependencies";
import type { Package } from "./package-graph";

interface Bundle extends Pick<Compiled, "code" | "format"> {
  /** Packages that would not work inside a bundle, and so must be in node_modules. */
  kept: Package[];
}

/** Code that finds files by its own place. */
const USES_LOCATION = /\b(__dirname|__filename|import\.meta|require\.resolve)\b/;
const SCRIPT = /\.[cm]?[jt]sx?$/;

const REQUIRE_IN_MODULE = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);`;

const RESOLVES_RELATIVE = /\b(require|import\.meta)\.resolve\(\s*["'`]\./;
const RESOLVERS = `
__location.resolvePath = require("node:module").createRequire(__location.filename).resolve;
__location.resolve = (name) =>
  (name.startsWith(".") ? new URL(name, __location.url) : require("node:url").pathToFileURL(__location.resolvePath(name))).href;`;

/** Bundles the entry with all that can be bundled. `loaded` names packages that the code loads without an import. */
export async function bundle(job: Job, own: Compiled, dependencies: Dependencies, loaded: string[]): Promise<Bundle> {
  const { source } = job;
  const pathOf = (file: string): string => resolve(source.root, file);
  const usesLocation = (path: string): boolean =>
    job.round.once(["uses location", path], () => SCRIPT.test(path) && USES_LOCATION.test(readText(path)));
  const ownFiles = new Set(own.files.map(pathOf));
  for (const path of ownFiles) refuseSecret(source.root, path);
  const located = new Set([...ownFiles].filter(usesLocation));
  const isModule = own.format === "esm" || source.deployedEntry.endsWith(".mjs");
  const isFinal = !isModule && located.size === 0 && own.externals.every(isBuiltin);
  if (isFinal && loaded.length === 0) return { code: tidy(source, own, dependencies), format: "cjs", kept: [] };

  const attempt = (kept: Package[]): Promise<Compiled> =>
    compile(source, {
      format: isModule || (source.deployedEntry.endsWith(".js") && kept.some(isModuleOnly)) ? "esm" : "cjs",
      external: [
        ...kept.map(({ name }) => name),
        ...own.externals.filter((path) => isProvided(job, packageName(path))),
      ],
      plugins: [keepLocations(source, located), resolveOwnImports(source, ownFiles, dependencies)],
    });
  const unbundled = dependencies.all.filter(({ native, name }) => native || loaded.includes(name));
  let kept = unambiguous(unbundled, dependencies);
  let compiled = await attempt(kept);
  const others = compiled.files.map(pathOf).filter((path) => !ownFiles.has(path));
  const placeBound = others.filter((path) => !isTypeScript(path) && usesLocation(path));
  if (placeBound.length > 0) {
    kept = unambiguous(
      [...unbundled, ...placeBound.flatMap((path) => ownerOf(path, dependencies) ?? [])],
      dependencies,
    );
    compiled = await attempt(kept);
  }
  const used = new Set([...compiled.externals.map(packageName), ...loaded]);
  return {
    code: tidy(source, compiled, dependencies, located.size > 0),
    format: compiled.format,
    kept: kept.filter(({ name }) => used.has(name)),
  };
}

/** A bundle can import one package of a name. Where there are several versions, those who need them are kept too. */
function unambiguous(packages: Package[], { all, roots }: Dependencies): Package[] {
  const names = new Set(packages.map(({ name }) => name));
  for (const name of names) {
    if (all.filter((item) => item.name === name).length === 1) continue;
    for (const item of all) if (item.needs.some((need) => need.name === name)) names.add(item.name);
  }
  return [...names].sort().flatMap((name) => [...roots, ...all].find((item) => item.name === name) ?? []);
}

function isModuleOnly({ manifest }: Package): boolean {
  return manifest.type === "module" && !JSON.stringify(manifest.exports ?? "").includes('"require"');
}

function ownerOf(path: string, { all }: Dependencies): Package | undefined {
  return all.filter(({ folder }) => contains(folder, path)).sort((a, b) => b.folder.length - a.folder.length)[0];
}

/** Lets each of the user's files go on seeing its own place, so that it finds the data files beside it. */
function keepLocations(source: SourceCode, located: Set<string>): Plugin {
  const define = {
    __dirname: "__location.dirname",
    __filename: "__location.filename",
    "import.meta": "__location",
  };
  return {
    name: "locations",
    setup(bundler) {
      if (located.size === 0) return;
      bundler.onLoad({ filter: SCRIPT }, async ({ path }) => {
        if (!located.has(path)) return undefined;
        const name = nameIn(source.root, path);
        const place = JSON.stringify(fromEntry(source, name === source.entry ? source.deployedEntry : name));
        const resolves = RESOLVES_RELATIVE.test(readText(path));
        const { outputFiles } = await build({
          entryPoints: [path],
          define: resolves ? { ...define, "require.resolve": "__location.resolvePath" } : define,
          banner: { js: `const __location = __locate(${place});${resolves ? RESOLVERS : ""}` },
          write: false,
          logLevel: "silent",
        });
        return { contents: outputFiles[0]?.text, loader: "js" };
      });
    },
  };
}

/** Points the user's imports at the cache, if the packages are there, and leaves the user's addons outside. */
function resolveOwnImports(source: SourceCode, ownFiles: Set<string>, { installedIn, roots }: Dependencies): Plugin {
  return {
    name: "imports",
    setup(bundler) {
      bundler.onResolve({ filter: /^\..*\.node$/ }, ({ path, importer }) => {
        if (!ownFiles.has(importer)) return undefined;
        return { path: `./${fromEntry(source, nameIn(source.root, join(dirname(importer), path)))}`, external: true };
      });
      if (!installedIn) return;
      bundler.onResolve({ filter: /^[@\w]/ }, ({ path, importer, kind }) => {
        if (!ownFiles.has(importer) || !roots.some(({ name }) => name === packageName(path))) return undefined;
        return bundler.resolve(path, { kind, resolveDir: installedIn });
      });
    },
  };
}

function fromEntry(source: SourceCode, name: string): string {
  return nameIn(join(source.root, posix.dirname(source.deployedEntry)), join(source.root, name));
}

/** Adds what the code relies on, and removes what depends on the machine or on the Pulumi program's tsconfig.json. */
function tidy(source: SourceCode, compiled: Compiled, dependencies: Dependencies, locates = false): string {
  const { code, format } = compiled;
  const files = new Set(compiled.files);
  // esbuild names each file in a comment, and in the key of a wrapper.
  const body = code
    .replace(/^(#!.*\n)?("use strict";\n)?/, "")
    .replace(/(?<=^ {2}(?:async )?".+"\(.*\) \{\n) {4}"use strict";\n/gm, "")
    .replace(/(?<=^\/\/ ).+$|(?<=^ {2}(?:async )?").+(?="\()/gm, (file) => {
      if (!files.has(file)) return file;
      const path = resolve(source.root, file);
      const owner = ownerOf(path, dependencies);
      return owner ? `${owner.name}/${nameIn(owner.folder, path)}` : file.replace(/^.*node_modules\//, "");
    });
  const here = format === "esm" ? `require("node:url").fileURLToPath(import.meta.url)` : "__filename";
  const locate = `function __locate(name) {
  const filename = require("node:path").join(${here}, "..", name);
  return { filename, dirname: require("node:path").dirname(filename), url: require("node:url").pathToFileURL(filename).href };
}`;
  return [format === "esm" ? REQUIRE_IN_MODULE : `"use strict";`, ...(locates ? [locate] : []), body].join("\n");
}
