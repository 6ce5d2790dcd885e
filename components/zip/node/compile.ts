import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { build, type BuildFailure, type BuildOptions, type Message, type Metafile } from "esbuild";
import type { SourceCode } from "../../../tree/source-code";
import { PackagingError } from "../packaging-error";
import { type Job, lanes } from "../round";

export interface Compiled {
  code: string;
  format: "cjs" | "esm";
  /** The files that the entry reaches, itself included, relative to the root. */
  files: string[];
  /** The imports that were left as they are. */
  externals: string[];
}

const inLane = lanes(4);

export function isTypeScript(file: string): boolean {
  return /\.([cm]?ts|[jt]sx)$/.test(file);
}

/** Bundles the user's own files, without packages. All the entries of one folder go to esbuild in one call. */
export function compileOwnCode({ source, round }: Job): Promise<Compiled> {
  const typed = isTypeScript(source.entry);
  const key = [source.root, source.version, typed];
  // Node runs JavaScript without a look at tsconfig.json.
  const options: BuildOptions = { packages: "external", external: ["*.node"], ...(!typed && { tsconfigRaw: {} }) };
  return round.once(["compiled", ...key, source.entry], async () => {
    const batch = round.once(["batch", ...key], () => {
      const entries: string[] = [];
      return { entries, results: setImmediate().then(() => run(source, entries, options).catch(() => undefined)) };
    });
    const index = batch.entries.push(source.entry) - 1;
    // If one entry fails the batch, each finds out alone whether the fault is its own.
    return (await batch.results)?.[index] ?? compile(source, options);
  });
}

/** Makes CommonJS, which suits the most code, unless top-level await calls for a module. */
export async function compile(source: SourceCode, options: BuildOptions): Promise<Compiled> {
  try {
    return (await run(source, [source.entry], options))[0] as Compiled;
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    if (options.format !== "esm" && errors.some(({ text }) => text.startsWith("Top-level await"))) {
      return compile(source, { ...options, format: "esm" });
    }
    throw new PackagingError(errors.map((message) => describe(source, message)).join("\n"));
  }
}

async function run(source: SourceCode, entries: string[], options: BuildOptions): Promise<Compiled[]> {
  const format = options.format === "esm" ? "esm" : "cjs";
  const { outputFiles, metafile } = await inLane(() =>
    build({
      absWorkingDir: source.root,
      entryPoints: entries.map((entry, index) => ({ in: `./${entry}`, out: String(index) })),
      outdir: ".",
      allowOverwrite: true,
      bundle: true,
      platform: "node",
      target: `node${source.version}`,
      logLevel: "silent",
      ...options,
      format,
      write: false,
      metafile: true,
    }),
  );
  const outputs = new Map(outputFiles.map((file) => [file.path, file]));
  return Object.keys(metafile.outputs)
    .filter((name) => name.endsWith(".js"))
    .sort((a, b) => parseInt(a) - parseInt(b))
    .map((name) => ({
      code: outputs.get(join(source.root, name))?.text ?? "",
      format,
      ...reach(metafile, name),
    }));
}

function reach({ inputs, outputs }: Metafile, output: string): Pick<Compiled, "files" | "externals"> {
  const { entryPoint = "", imports = [] } = outputs[output] ?? {};
  const files = new Set([entryPoint]);
  for (const file of files) {
    for (const { path, external } of inputs[file]?.imports ?? []) if (!external) files.add(path);
  }
  // The metafile names a file that is imported with attributes as `data.json with { type: 'json' }`.
  const paths = [...files].map((file) => file.replace(/ with \{.*\}$/, ""));
  return { files: paths, externals: [...new Set(imports.map(({ path }) => path))] };
}

function describe(source: SourceCode, { text, location }: Message): string {
  const place = location
    ? `${resolve(source.root, location.file)}:${location.line}:${location.column + 1}`
    : join(source.root, source.entry);
  const fix = text.startsWith("Could not resolve")
    ? ` Correct the import, or add the package to "dependencies" in package.json.`
    : "";
  return `${place}: ${text}.${fix}`;
}
