import fs from "node:fs";
import type * as trees from "../tree";
import { type Problem, formatProblem, isError, plural } from "../tree/problems";
import { Failure } from "./failure";

const DEFAULT_FILES = ["ai.yml", "ai.yaml", "serverless.yml", "serverless.yaml"];

/** The flags of every command that reads a tree file. */
export interface FileOptions {
  stage: string;
  option?: Record<string, string>;
  param?: Record<string, string>;
  reference?: Record<string, string>;
}

/** A tree file, the values for its variables, and the stack that it is read for. */
export interface FileArguments {
  file: string;
  stage: string;
  options?: Record<string, string>;
  params?: Record<string, string>;
  references?: Record<string, string>;
}

export const defaultTreeFile = (): string | undefined => DEFAULT_FILES.find((name) => fs.existsSync(name));

export function findTreeFile(
  given: string | undefined,
  { stage, option, param, reference }: FileOptions,
): FileArguments {
  const file = given ?? defaultTreeFile();
  if (file === undefined)
    throw new Failure("there is no ai.yml or serverless.yml in this folder. Name the tree's file.");
  return { file, stage, options: option, params: param, references: reference };
}

export function readFile({ stage, ...args }: FileArguments): trees.Result {
  // `dev` finds the file in one thread and reads it in another.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { readAiTree } = require("../tree") as typeof trees;
  return readAiTree(args, process.cwd(), stage);
}

export const problemLine = (problem: Problem): string => `${problem.severity}: ${formatProblem(problem)}`;

/** Reads a file without errors. Otherwise prints all of its problems and fails. */
export function requireTree(args: FileArguments): Required<trees.Result> {
  const { tree, problems, files } = readFile(args);
  if (tree) return { tree, problems, files };
  for (const problem of problems) console.error(problemLine(problem));
  throw new Failure(`${args.file} has ${plural(problems.filter(isError).length, "error")}.`);
}
