import { readAgent } from "./agents";
import { check } from "./check";
import { SECTIONS } from "./definition";
import { readTreeFile } from "./file";
import { readGateway } from "./gateways";
import type { Ai, Roots } from "./generated/types";
import { isRecord } from "./later";
import { excessOf } from "./limits";
import { type Problem, isError } from "./problems";
import { Reading } from "./reading";
import { Site } from "./site";
import { type Tree, expand, treeOf } from "./tree";

export type { Tree };

export interface Result {
  /** Present when there are no errors. */
  tree?: Tree;
  problems: Problem[];
  /** Absolute paths of the files that describe the tree. */
  files: ReadonlySet<string>;
}

/** Reads the arguments of `Ai`, and the file that they may name. Relative paths start from `folder`. */
export function readAiTree(args: unknown, folder: string): Result {
  return read("Ai", args, folder, (given, site) => {
    if (given.file === undefined) return site.report.explained.has("file") ? undefined : expand(given, site);
    for (const key of Object.keys(SECTIONS).filter((key) => given[key as keyof Ai])) {
      site.at(key).error("cannot be given together with file. Move it into the file, or make a second Ai.");
    }
    const file = readTreeFile(site.resolve(given.file), site.report);
    if (!file) return undefined;
    const tree = check("Ai", file.tree, file.site);
    const { kmsKey = tree.kmsKey, permissionsBoundary = tree.permissionsBoundary } = given;
    const merged = { ...tree, kmsKey, permissionsBoundary, tags: { ...tree.tags, ...given.tags } };
    return { ...expand(merged, file.site), service: file.service };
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
  const problems = site.report.problems.sort(
    (left, right) => (left.file ?? "").localeCompare(right.file ?? "") || (left.line ?? 0) - (right.line ?? 0),
  );
  return { tree: problems.some(isError) ? undefined : tree, problems, files: site.report.files };
}
