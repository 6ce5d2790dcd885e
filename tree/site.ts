import path from "node:path";
import { Document, DocumentError, readText } from "./document";
import { Deferred, type Later, whenKnown } from "./later";
import { type Position, digitsOf } from "./positions";
import { type Path, type Problem, TreeError, formatPath, isError } from "./problems";
import { suggest } from "./suggest";

/** Comparing every wrong name with every right one would take quadratic time, and nobody reads that far. */
const MOST_SUGGESTIONS = 100;

/** Where a tree, or a file that it names, came from. */
export interface Origin {
  /** What relative paths start from. */
  folder: string;
  locate(path: Path): Partial<Position> & { path: Path; file?: string };
}

/** What reading one tree has found so far. */
export class Report {
  readonly problems: Problem[] = [];
  errors = 0;
  /** Absolute paths of the files that were read. */
  readonly files: Set<string> = new Set();
  /** Those that may hold secrets: the tree file, and what its variables are taken from. */
  readonly privateFiles: Set<string> = new Set();
  /** Paths whose faults are explained already: what else is wrong there only follows from it. */
  readonly explained: Set<string> = new Set();

  addPrivateFiles(files: string[]): void {
    for (const file of files) {
      this.files.add(file);
      this.privateFiles.add(file);
    }
  }
}

/** A place in the tree. Whatever checks a value is given its site, and reports through it. */
export class Site {
  constructor(
    readonly report: Report,
    readonly origin: Origin,
    readonly path: Path = [],
  ) {}

  /** The root of a tree given as arguments. */
  static ofArguments(folder: string): Site {
    return new Site(new Report(), { folder, locate: (path) => ({ path }) });
  }

  at(...steps: Path): Site {
    return new Site(this.report, this.origin, [...this.path, ...steps]);
  }

  /** Reports a fault and its fix. Returns nothing, so that a reader can `return site.error(…)`. */
  error(message: string): undefined {
    this.add("error", message);
  }

  warn(message: string): void {
    this.add("warning", message);
  }

  /** The fix for a name that is none of the user's own, of which there may be thousands. */
  suggest(name: string, candidates: Iterable<string>): string {
    return this.report.errors < MOST_SUGGESTIONS ? suggest(name, [...candidates]) : "Check its spelling.";
  }

  /** A number where text is meant. YAML reads `1.10` and `012` as numbers, so the text is taken from the file. */
  asWritten(value: number): string {
    return digitsOf(value, this.origin.locate(this.path).written);
  }

  /** Whether this key was written without a colon, so that it may be the rest of a value that holds a comma. */
  lacksColon(): boolean {
    return this.origin.locate(this.path).lacksColon === true;
  }

  problem(severity: Problem["severity"], message: string): Problem {
    const { path: shown, file, line } = this.origin.locate(this.path);
    const where = file === undefined ? {} : { file: path.relative(process.cwd(), file) };
    return { severity, path: formatPath(shown), ...where, line: line ?? null, message };
  }

  /** Runs a check now if the value is known. Otherwise it runs when the value is, and throws its errors. */
  whenKnown<T, U>(value: Later<T>, check: (known: T, site: Site) => U): Later<U> {
    if (!(value instanceof Deferred)) return check(value, this);
    return whenKnown(value, (known) => {
      const site = new Site(new Report(), this.origin, this.path);
      const result = check(known, site);
      const errors = site.report.problems.filter(isError);
      if (errors.length > 0) throw new TreeError(errors);
      return result;
    });
  }

  resolve(relative: string): string {
    return path.resolve(this.origin.folder, relative);
  }

  /** Reads a text file that this value names. */
  readText(relative: string): string | undefined {
    this.report.files.add(this.resolve(relative));
    return this.attempt(relative, () => readText(this.resolve(relative)));
  }

  /** Reads a YAML or JSON file that this value names. The new site reports lines of that file. */
  readDocument(relative: string): { value: unknown; site: Site } | undefined {
    const text = this.readText(relative);
    const document = text === undefined ? undefined : this.attempt(relative, () => new Document(text));
    if (!document) return undefined;
    const file = this.resolve(relative);
    const locate: Origin["locate"] = (inner) => ({
      ...document.positionOf(inner.slice(this.path.length)),
      path: this.origin.locate(inner).path,
      file,
    });
    return { value: document.value, site: new Site(this.report, { folder: path.dirname(file), locate }, this.path) };
  }

  /** Reads YAML or JSON that is given as text. The new site knows how its numbers were written. */
  readInline(text: string): { value: unknown; site: Site } | undefined {
    const document = this.attempt("the text", () => new Document(text));
    if (!document) return undefined;
    const locate: Origin["locate"] = (inner) => ({
      ...this.origin.locate(inner),
      written: document.positionOf(inner.slice(this.path.length)).written,
    });
    return { value: document.value, site: new Site(this.report, { folder: this.origin.folder, locate }, this.path) };
  }

  /** Runs `read`, and reports it here if the named document is unreadable. */
  attempt<T>(name: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      return this.error(`${name}${error.line ? ` (line ${error.line})` : ""} ${error.message}`);
    }
  }

  private add(severity: Problem["severity"], message: string): void {
    if (this.report.explained.has(formatPath(this.path))) return;
    this.report.problems.push(this.problem(severity, message));
    if (severity === "error") this.report.errors++;
  }
}
