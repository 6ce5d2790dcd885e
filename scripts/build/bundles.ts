import fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { globSync } from "tinyglobby";
import { modifiedAt } from "./compile";

/** The code that gets deployed: each entry becomes `dist/bundles/<name>/index.js`, with all that it needs beside it. */
const BUNDLES = {
  builtins: "runtime/lambda/index.ts",
  harness: "runtime/harness/index.ts",
};

/** `web_fetch` starts this file by name, so every bundle has it. */
const WORKER = { "extract-worker": "runtime/tools/web-fetch/extract-worker.ts" };

const NOTICES = "THIRD-PARTY-NOTICES.txt";

/** Only ES modules can be split, and CommonJS code in them still expects these two. */
const COMMONJS_NAMES =
  'import { createRequire as __createRequire } from "node:module";' +
  "const require = __createRequire(import.meta.url), __dirname = import.meta.dirname;";

/** Rebuilds each bundle that is older than its sources. */
export function bundle(): void {
  const changedAt = Math.max(
    ...globSync(["runtime/**", "package-lock.json", "scripts/build/bundles.ts"]).map(modifiedAt),
  );
  for (const [name, entry] of Object.entries(BUNDLES)) {
    const outdir = `dist/bundles/${name}`;
    if (modifiedAt(`${outdir}/${NOTICES}`) > changedAt) continue;
    fs.rmSync(outdir, { recursive: true, force: true });
    const { metafile } = buildSync({
      entryPoints: { index: entry, ...WORKER },
      outdir,
      bundle: true,
      splitting: true,
      format: "esm",
      platform: "node",
      target: "node20",
      mainFields: ["module", "main"],
      // Unminified output names the path of each source, which would tie its bytes to this folder.
      minify: true,
      keepNames: true,
      preserveSymlinks: true,
      banner: { js: COMMONJS_NAMES },
      metafile: true,
      logLevel: "error",
    });
    fs.writeFileSync(`${outdir}/package.json`, '{ "type": "module" }\n');
    fs.writeFileSync(`${outdir}/${NOTICES}`, noticesOf(Object.keys(metafile.inputs)));
  }
}

/** The licence of each package that the files belong to. */
function noticesOf(files: string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    const texts = globSync("{licen[cs]e,notice}*", { cwd: folder, caseSensitiveMatch: false })
      .sort()
      .map((file) => fs.readFileSync(path.join(folder, file), "utf8").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${[...new Set(notices)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
