/** A folder of the user's code that becomes a zip. Its entry file is known to exist. */
export interface SourceCode {
  /** Functions run on Lambda, agents on AgentCore Runtime; their size limits and rules differ. */
  host: "function" | "agent";
  language: "node" | "python";
  /** The language's version, such as `22` or `3.13`. */
  version: string;
  architecture: "arm64" | "x86_64";
  /** Absolute path of the folder. */
  root: string;
  /** The entry file, relative to `root`, with forward slashes. */
  entry: string;
  /** Where the entry must be in the zip. It ends in `.js` for TypeScript, and for every Node agent. */
  deployedEntry: string;
  /** The user's globs, in order. `!` excludes, and the last match wins. */
  patterns: readonly string[];
  /** Absolute paths of the files that describe the stack (the tree, schemas). Only a pattern adds them to a zip. */
  treeFiles: ReadonlySet<string>;
}
