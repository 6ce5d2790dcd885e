import fs from "node:fs";
import path from "node:path";
import type { Package } from "./generated/types";
import type { Site } from "./site";
import type { SourceCode } from "./source-code";

type Language = SourceCode["language"];

/** In order of preference: TypeScript is the source of any JavaScript beside it. */
export const EXTENSIONS: Record<Language, readonly string[]> = {
  node: [".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"],
  python: [".py"],
};

const DEFAULT_VERSIONS = { node: "22", python: "3.13" };

export const isFile = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isFile();

/** The languages that a runtime such as `python3.13` allows; both if it is not given. */
export function languagesOf(runtime: string | undefined): Language[] {
  if (runtime === undefined) return ["node", "python"];
  return [runtime.startsWith("python") ? "python" : "node"];
}

/** The folder that an entry's code is in. */
export function readSourceFolder(folder: string | undefined, site: Site): string | undefined {
  const root = site.resolve(folder ?? ".");
  if (fs.existsSync(root) && fs.statSync(root).isDirectory()) return root;
  return site.at("path").error(`${folder} is not a folder. Paths are relative to the tree's folder.`);
}

/** A path inside the source folder, in the one spelling that zips use. */
export function readInnerPath(written: string, site: Site): string | undefined {
  const inner = path.posix.normalize(written.replaceAll("\\", "/"));
  if (!inner.startsWith("../") && !path.isAbsolute(inner)) return inner;
  return site.error("is outside the folder that is packaged. Set path to the folder that holds the code.");
}

export function sourceCode(
  place: Pick<SourceCode, "host" | "root" | "entry" | "architecture">,
  settings: { runtime?: string; package?: Package },
  site: Site,
): SourceCode {
  const language = place.entry.endsWith(".py") ? "python" : "node";
  const { exclude = [], include = [], patterns = [] } = settings.package ?? {};
  return {
    ...place,
    language,
    version: settings.runtime?.match(/\d+(\.\d+)?/)?.[0] ?? DEFAULT_VERSIONS[language],
    deployedEntry: place.entry.replace(place.host === "agent" ? /\.[cm]?[jt]s$/ : /\.[cm]?ts$/, ".js"),
    patterns: [...exclude.map((glob) => (glob.startsWith("!") ? glob.slice(1) : `!${glob}`)), ...include, ...patterns],
    treeFiles: site.report.files,
  };
}
