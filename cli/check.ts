import { isError, plural } from "../tree/problems";
import { type FileOptions, findTreeFile, problemLine, readFile } from "./tree-file";

export interface CheckOptions extends FileOptions {
  json?: boolean;
}

export function check(given: string | undefined, { json, ...options }: CheckOptions): void {
  const args = findTreeFile(given, options);
  const { problems } = readFile(args);
  const errors = problems.filter(isError).length;
  const summary = `${args.file}: ${plural(errors, "error")}, ${plural(problems.length - errors, "warning")}`;
  console.log(json ? JSON.stringify({ problems }, null, 2) : [...problems.map(problemLine), summary].join("\n"));
  process.exitCode = errors > 0 ? 1 : 0;
}
