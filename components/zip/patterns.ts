import picomatch from "picomatch";

/** The user's globs. One that matches a folder matches all that is in it, and the last match wins. */
export class Patterns {
  readonly #rules: { adds: boolean; glob: string; matches(name: string): boolean }[];

  constructor(patterns: readonly string[]) {
    this.#rules = patterns.map((pattern) => {
      const glob = pattern.replace(/^!?(\.\/)*/, "").replace(/\/+$/, "") || "**";
      // `*` alone means the files at the top, not every folder there.
      const matches = picomatch(glob.endsWith("*") ? glob : [glob, `${glob}/**`], { dot: true });
      return { adds: !pattern.startsWith("!"), glob, matches };
    });
  }

  /** Whether the file is added or removed, if any pattern says. With `naming`, only patterns that hold that text add. */
  decide(name: string, naming = ""): boolean | undefined {
    return this.#rules.findLast((rule) => (!rule.adds || rule.glob.includes(naming)) && rule.matches(name))?.adds;
  }

  /** Whether a pattern could add something in this folder. */
  reachInto(folder: string, naming = ""): boolean {
    return this.#rules.some(({ adds, glob }) => {
      if (!adds || !glob.includes(naming)) return false;
      const { base } = picomatch.scan(glob);
      return base === "" || `${base}/`.startsWith(`${folder}/`) || folder.startsWith(`${base}/`);
    });
  }
}
