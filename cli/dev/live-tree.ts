import { setImmediate } from "node:timers/promises";
import { messageOf } from "../../local/serve/errors";
import type { Store } from "../../local/store";
import { isError, plural } from "../../tree/problems";
import { Failure } from "../failure";
import { problemLine } from "../tree-file";
import type { Builder } from "./builder";
import { Changes } from "./changes";
import type { Outline } from "./outline";

/** An editor's save is several steps. Only a call makes a reload start sooner. */
const QUIET_MS = 50;
/** Files that never stop changing must not hold a call for ever. */
const MAX_RETRIES = 2;

export interface Loaded {
  store: Store;
  outline: Outline;
  milliseconds: number;
}

/** The store of a tree file, kept up to date with the files on disk. */
export class LiveTree {
  private readonly changes = new Changes(
    () => this.schedule(),
    (error) => console.error(`warning: some saves may go unnoticed: ${messageOf(error)}`),
  );
  private latest!: Promise<Loaded>;
  private checked?: Promise<void>;
  private timer?: NodeJS.Timeout;
  private isStale = false;
  private definitionsChanged = true;
  private problems = "";

  constructor(
    private readonly file: string,
    private readonly builder: Builder,
    private readonly onLoad: (loaded: Loaded) => Promise<void>,
  ) {}

  /** Rejects if the tree has errors. Later errors are printed instead. */
  async start(reading: Promise<Outline>): Promise<void> {
    await (this.latest = this.load(reading));
  }

  /** The last good store, once everything that was saved before this call has been tried. */
  async current(): Promise<Store> {
    // The requests of one turn of the event loop share a look at the disk, after that turn's watcher events.
    await (this.checked ??= setImmediate().then(() => {
      this.checked = undefined;
      this.changes.poll();
      this.reload();
    }));
    // A reload that met another save may have read half a file.
    for (let tries = 0; ; tries++) {
      const { latest } = this;
      const { store } = await latest;
      this.reload();
      if (latest === this.latest || tries === MAX_RETRIES) return store;
    }
  }

  async close(): Promise<void> {
    await this.changes.close();
    clearTimeout(this.timer);
  }

  private schedule(): void {
    this.isStale = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reload(), QUIET_MS);
  }

  private reload(): void {
    if (!this.isStale) return;
    this.isStale = false;
    this.latest = this.latest.then(async (lastGood) => {
      const changed = await this.changes.take();
      // A reload that was queued earlier has covered them.
      if (changed.size === 0) return lastGood;
      this.definitionsChanged ||= lastGood.outline.definitions.some((file) => changed.has(file));
      return this.load(this.builder.read(), lastGood).catch((error: unknown) => {
        console.error(`error: ${messageOf(error)}\nThe last good state is still being served.`);
        return lastGood;
      });
    });
    // Only the first load can fail, and `start` reports that.
    this.latest.catch(() => undefined);
  }

  private async load(reading: Promise<Outline>, lastGood?: Loaded): Promise<Loaded> {
    const started = performance.now();
    const outline = await reading;
    const problems = outline.problems.map(problemLine).join("\n");
    if (problems && (problems !== this.problems || !outline.isValid)) console.error(problems);
    this.problems = problems;
    await this.changes.follow(outline);
    this.definitionsChanged ||= outline.definitions.join() !== lastGood?.outline.definitions.join();
    if (!outline.isValid) {
      throw new Failure(`${this.file} has ${plural(outline.problems.filter(isError).length, "error")}.`);
    }
    const store = await this.builder.build(!this.definitionsChanged);
    this.definitionsChanged = false;
    const loaded = { store, outline, milliseconds: performance.now() - started };
    await this.onLoad(loaded);
    return loaded;
  }
}
