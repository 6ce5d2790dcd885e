import { isError, plural } from "../tree/problems";
import { findTreeFile, problemLine, readFile } from "./tree-file";

export interface CheckOptions {
  json?: boolean;
}

export function check(given: string | undefined, { json }: CheckOptions): void {
  const file = findTreeFile(given);
  const { problems } = readFile(file);
  const errors = problems.filter(isError).length;
  const summary = `${file}: ${plural(errors, "error")}, ${plural(problems.length - errors, "warning")}`;
  console.log(json ? JSON.stringify({ problems }, null, 2) : [...problems.map(problemLine), summary].join("\n"));
  process.exitCode = errors > 0 ? 1 : 0;
}
