import fs from "node:fs";
import { type Result, type Tree, readAiTree } from "../tree";
import { type Problem, formatProblem, isError, plural } from "../tree/problems";
import { Failure } from "./failure";

const DEFAULT_FILES = ["ai.yml", "ai.yaml", "serverless.yml", "serverless.yaml"];

export function findTreeFile(given: string | undefined): string {
  const file = given ?? DEFAULT_FILES.find((name) => fs.existsSync(name));
  if (file === undefined)
    throw new Failure("there is no ai.yml or serverless.yml in this folder. Name the tree's file.");
  return file;
}

export const readFile = (file: string): Result => readAiTree({ file }, process.cwd());

export const problemLine = (problem: Problem): string => `${problem.severity}: ${formatProblem(problem)}`;

/** The tree of a file without errors. Otherwise prints all of its problems and fails. */
export function requireTree(file: string): Tree {
  const { tree, problems } = readFile(file);
  if (tree) return tree;
  for (const problem of problems) console.error(problemLine(problem));
  throw new Failure(`${file} has ${plural(problems.filter(isError).length, "error")}.`);
}
