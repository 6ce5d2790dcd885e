import path from "node:path";
import { isLitter } from "../../components/zip/exclusions";
import { walk } from "../../components/zip/walk";
import type { Tree } from "../../tree";
import type { Problem } from "../../tree/problems";
import type { SourceCode } from "../../tree/source-code";
import { qualifiedName } from "../../tree/tools";

/** What the server needs to know of a tree file. It is plain data, since it crosses threads. */
export interface Outline {
  isValid: boolean;
  problems: Problem[];
  /** The files whose change calls for a new deployment. */
  definitions: string[];
  entries: string[];
  /** The folders that code may come from. */
  folders: string[];
  /** The names of each gateway's tools, by its key. `*` stands for those that only the target can tell. */
  tools: Record<string, string[]>;
}

export function sourcesOf({ functions, agents }: Tree): SourceCode[] {
  return [
    ...functions.map(({ code }) => code),
    ...agents.flatMap(({ artifact }) => (artifact.kind === "source" ? [artifact.code] : [])),
  ];
}

export function outlineOf(file: string, tree: Tree | undefined, problems: Problem[], files: Iterable<string>): Outline {
  const sources = tree ? sourcesOf(tree) : [];
  const artifacts = tree?.agents.map(({ artifact }) => artifact) ?? [];
  const readyZips = artifacts.flatMap((it) => (it.kind === "zip" ? [it.file] : []));
  const skills = artifacts.flatMap((it) => (it.kind === "harness" ? it.skills.map(({ folder }) => folder) : []));
  const skillFiles = skills.flatMap((folder) => walk(folder, ({ base }) => !isLitter(base)).map((it) => it.path));
  const tools = tree?.gateways.map(({ key, tools }): [string, string[]] => [
    key,
    tools.flatMap((target) => (target.tools ?? [{ name: "*" }]).map(({ name }) => qualifiedName(target.name, name))),
  ]);
  return {
    isValid: tree !== undefined,
    problems,
    definitions: [path.resolve(file), ...files, ...readyZips, ...skillFiles],
    entries: sources.map(({ root, entry }) => path.join(root, entry)),
    folders: [path.dirname(path.resolve(file)), ...sources.map(({ root }) => root), ...skills],
    tools: Object.fromEntries(tools ?? []),
  };
}
