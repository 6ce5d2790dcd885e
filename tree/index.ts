import { readAgent } from "./agents";
import { check } from "./check";
import { FILE_KEYS, SECTIONS } from "./definition";
import { FILE_INPUTS } from "./definition/file";
import { readTreeFile } from "./file";
import { refuseCycles } from "./file/cycles";
import { readGateway } from "./gateways";
import type { Ai, Roots } from "./generated/types";
import { isRecord } from "./later";
import { excessOf } from "./limits";
import { type Problem, isError } from "./problems";
import { Reading } from "./reading";
import { Site } from "./site";
import { type Tree, expand, treeOf } from "./tree";

export type { Tree };

export const DEFAULT_STAGE = "dev";

export interface Result {
  /** Present when there are no errors. */
  tree?: Tree;
  problems: Problem[];
  /** Absolute paths of the files that describe the tree. */
  files: ReadonlySet<string>;
}

/**
 * Reads the arguments of `Ai`, and the file that they may name. Relative paths start from `folder`, and `stack` is the
 * file's stage unless the arguments give one.
 */
export function readAiTree(args: unknown, folder: string, stack: string = DEFAULT_STAGE): Result {
  return read("Ai", args, folder, (given, site) => {
    const isGiven = (key: string): boolean => given[key as keyof Ai] !== undefined;
    if (given.file === undefined) {
      if (site.report.explained.has("file")) return undefined;
      for (const key of Object.keys(FILE_INPUTS).filter(isGiven)) {
        site.at(key).error("gives values to a file's variables, and there is no file. Add file, or remove it.");
      }
      return expand(given, site);
    }
    for (const key of Object.keys(SECTIONS).filter(isGiven)) {
      site.at(key).error("cannot be given together with file. Move it into the file, or make a second Ai.");
    }
    const file = readTreeFile(site.resolve(given.file), { ...given, stage: given.stage ?? stack }, site.report);
    if (!file) return undefined;
    const written = check("Ai", file.tree, file.site, FILE_KEYS);
    const beside = Object.fromEntries(Object.entries(given).filter(([key]) => isGiven(key) && !(key in SECTIONS)));
    const tree = expand({ ...written, ...beside, tags: { ...written.tags, ...given.tags } }, file.site);
    refuseCycles(tree, file.service.lookups);
    return { ...tree, service: file.service };
  });
}

/** Reads the arguments of a `Gateway` that stands alone, as a tree with that one gateway. */
export function readGatewayTree(args: unknown, folder: string): Result {
  return read("Gateway", args, folder, (given, site) => {
    const reading = new Reading(given, site);
    const gateway = readGateway({ ...given, tools: [...reading.tools.keys] }, "", site, reading);
    return treeOf(reading, [gateway], []);
  });
}

/** Reads the arguments of an `Agent` that stands alone, as a tree with that one agent. */
export function readAgentTree(args: unknown, folder: string): Result {
  return read("Agent", args, folder, (given, site) => {
    const reading = new Reading({ tags: given.tags, permissionsBoundary: given.permissionsBoundary }, site);
    const agent = readAgent(given, "", site, reading);
    return agent && treeOf(reading, [], [agent]);
  });
}

function read<Root extends keyof Roots>(
  root: Root,
  args: unknown,
  folder: string,
  interpret: (given: Roots[Root], site: Site) => Tree | undefined,
): Result {
  const site = Site.ofArguments(folder);
  const excess = isRecord(args) ? excessOf(args) : "must be a plain object. Only its leaves may be Outputs.";
  const tree = excess ? site.error(`the tree ${excess}`) : interpret(check(root, args as object, site), site);
  // What several entries share, such as a default of `provider`, is reported once.
  const distinct = new Map(site.report.problems.map((problem) => [JSON.stringify(problem), problem]));
  const problems = [...distinct.values()].sort(
    (left, right) => (left.file ?? "").localeCompare(right.file ?? "") || (left.line ?? 0) - (right.line ?? 0),
  );
  return { tree: problems.some(isError) ? undefined : tree, problems, files: site.report.files };
}
