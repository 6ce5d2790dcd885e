export interface Problem {
  severity: "error" | "warning";
  /** Where in the tree, such as `ai.gateways.public.tools[0]`. */
  path: string;
  /** The file that holds the value, relative to the working folder. Absent for a tree given as arguments. */
  file?: string;
  line: number | null;
  /** The fault and its fix. It never quotes a value that could be secret. */
  message: string;
}

export type Path = readonly (string | number)[];

export const isError = (problem: Problem): boolean => problem.severity === "error";

export function formatPath(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[\w$-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/** `file:line: path: message`, less the parts that it lacks. */
export function formatProblem({ file, line, path, message }: Problem): string {
  return [file && (line ? `${file}:${line}` : file), path, message].filter(Boolean).join(": ");
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Thrown for errors in a tree, with all of them in its message. */
export class TreeError extends Error {
  constructor(readonly problems: readonly Problem[]) {
    const lines = problems.map((problem) => `  ${formatProblem(problem)}`);
    super([`The ai tree has ${plural(problems.length, "error")}:`, ...lines].join("\n"));
  }
}
