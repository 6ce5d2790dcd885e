import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type FSWatcher, watch } from "chokidar";
import { isForbidden, isLitter, isVirtualenv } from "../../components/zip/exclusions";
import type { Outline } from "./outline";

const EMPTY_WAIT_MS = 5;
const EMPTY_TRIES = 50;

/** Stamps, beside those of ordinary files. */
const FOLDER = "folder";
const OUTPUT = "output";

const isNoise = (name: string): boolean => isForbidden(name) || isLitter(name) || name.endsWith(".log");

/** Notes which of a project's files were saved. */
export class Changes {
  private readonly stamps = new Map<string, string | undefined>();
  private readonly watchers = new Map<string, FSWatcher>();
  private changed = new Set<string>();
  private named = new Set<string>();
  /** The files that this process prints to, whose every line would otherwise cause the next. */
  private readonly outputs = [1, 2].map((descriptor) => fs.fstatSync(descriptor, { bigint: true }));

  constructor(
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Resolves once no later save can be missed. A tree with errors names too little, so nothing is dropped for one. */
  async follow({ isValid, definitions, entries, folders }: Outline): Promise<void> {
    this.named = new Set([...(isValid ? [] : this.named), ...definitions, ...entries]);
    for (const file of this.named) if (!this.stamps.has(file)) this.stamps.set(file, this.stampOf(file));
    for (const place of [...folders, ...definitions]) {
      if ([...this.watchers.keys()].some((watched) => this.covers(watched, place))) continue;
      await new Promise<void>((resolve) => this.watchers.set(place, this.watch(place).once("ready", resolve)));
    }
  }

  /** Looks at the files that the tree names, since some systems tell of a save only after a while. */
  poll(): void {
    for (const file of this.named) this.notice(file);
  }

  /** The files that changed since the last time. A file that is being saved is empty at first, so that is waited out. */
  async take(): Promise<Set<string>> {
    const isEmpty = (file: string): boolean => this.stamps.get(file)?.startsWith("0 ") === true;
    for (let tries = 0; tries < EMPTY_TRIES && [...this.changed].some(isEmpty); tries++) await sleep(EMPTY_WAIT_MS);
    const { changed } = this;
    this.changed = new Set();
    return changed;
  }

  async close(): Promise<void> {
    await Promise.all([...this.watchers.values()].map((watcher) => watcher.close()));
  }

  private covers(watched: string, place: string): boolean {
    const parts = path.relative(watched, place).split(path.sep);
    return !parts.some((part) => part === ".." || (part && isNoise(part)));
  }

  private watch(place: string): FSWatcher {
    const isIgnored = (file: string): boolean =>
      file !== place && !this.named.has(file) && isNoise(path.basename(file));
    const ignored = (file: string, stats?: fs.Stats): boolean =>
      isIgnored(path.resolve(file)) || (stats?.isDirectory() === true && isVirtualenv(file));
    return (
      watch(place, { ignoreInitial: true, ignorePermissionErrors: true, ignored })
        .on("all", (_event, file) => this.notice(file))
        // The raw event comes before any request that was sent after the save. The others come later.
        .on("raw", (_event, name, details) => {
          const { watchedPath } = details as { watchedPath: string };
          const isFolder = this.stampOf(watchedPath) === FOLDER;
          const file = isFolder && name ? path.join(watchedPath, name) : watchedPath;
          if (!isIgnored(file)) this.notice(file);
        })
        .on("error", this.onError)
    );
  }

  private notice(file: string): void {
    const stamp = this.stampOf(file);
    if (stamp === OUTPUT || (this.stamps.has(file) && this.stamps.get(file) === stamp)) return;
    this.stamps.set(file, stamp);
    this.changed.add(file);
    this.onChange();
  }

  private stampOf(file: string): string | undefined {
    try {
      const stats = fs.statSync(file, { bigint: true });
      if (this.outputs.some(({ dev, ino }) => dev === stats.dev && ino === stats.ino)) return OUTPUT;
      return stats.isDirectory() ? FOLDER : `${stats.size} ${stats.ino} ${stats.ctimeNs}`;
    } catch {
      return undefined;
    }
  }
}
