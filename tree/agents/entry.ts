import fs from "node:fs";
import path from "node:path";
import { Document, readText } from "../document";
import { isRecord } from "../later";
import type { Site } from "../site";
import { EXTENSIONS, isFile, languagesOf, readInnerPath } from "../source";

/** The usual names of an entry file, the most telling first. */
const USUAL_NAMES = ["agent", "server", "index", "main", "app"];

const IMPORTS_PULUMI = /["'](@pulumi\/|pulumi-agentcore)|^(import|from) pulumi/m;

/** Checks the entry file that `handler` names. */
export function readEntry(root: string, handler: string, runtime: string | undefined, site: Site): string | undefined {
  const entry = readInnerPath(handler, site);
  if (entry === undefined) return undefined;
  const extensions = languagesOf(runtime).flatMap((language) => EXTENSIONS[language]);
  if (!extensions.includes(path.extname(entry))) {
    return site.error(
      `must name the file that starts the agent, ending in ${extensions.join(", ")}${runtime ? ` for ${runtime}` : ""}.`,
    );
  }
  return isFile(path.join(root, entry)) ? entry : site.error(`there is no file ${entry}. Check the path.`);
}

/** Finds the entry file of an agent that names none. The Pulumi program in the same folder is never it. */
export function findEntry(root: string, runtime: string | undefined, site: Site): string | undefined {
  const isAgent = (file: string): boolean =>
    isFile(path.join(root, file)) && !IMPORTS_PULUMI.test(fs.readFileSync(path.join(root, file), "utf8"));
  const languages = languagesOf(runtime);
  const started = languages.includes("node") ? startedFile(root, site) : undefined;
  if (started && isAgent(started)) return started;

  for (const stem of ["", "src/"].flatMap((folder) => USUAL_NAMES.map((name) => folder + name))) {
    const found = languages.flatMap(
      (language) => EXTENSIONS[language].map((extension) => stem + extension).find(isAgent) ?? [],
    );
    if (found.length > 1) return site.error(`could start from ${found.join(" or ")}. Set handler to one of them.`);
    if (found.length === 1) return found[0];
  }
  return site.error(
    "has no code: there is no agent.py, agent.ts, server.js or the like. Set handler to its file, or artifact.image.",
  );
}

/** The file that package.json's `start` script runs. */
function startedFile(root: string, site: Site): string | undefined {
  const file = path.join(root, "package.json");
  const manifest = isFile(file) ? site.attempt("package.json", () => new Document(readText(file)).value) : undefined;
  const script = isRecord(manifest) && isRecord(manifest.scripts) ? String(manifest.scripts.start) : "";
  const started = script.match(/(?:^|\s)([\w@][\w@./-]*\.[cm]?[jt]s|\.\/[\w@./-]+\.[cm]?[jt]s)\s*$/)?.[1];
  return started && readInnerPath(started, site);
}
