import fs from "node:fs";
import path from "node:path";
import { CloudError } from "./resources/errors";
import type { StoredResource } from "./store";
import { isKeptFile } from "./values/assets";
import { isObject, mapValues } from "./values/wire";

/** One change to the cloud. */
export interface Change {
  put?: StoredResource;
  remove?: { type: string; id: string };
  /** The ARNs that ended with it. */
  deleted?: string[];
  /** The entropy that it used up for ids, which no later resource may have. */
  identities?: string[];
}

const PRIVATE = { mode: 0o600 };

/** The cloud's file: a line of JSON for each change, so that a write costs the same however much is deployed. */
export class Journal {
  readonly assetFolder: string;
  private isCompact = false;

  constructor(private readonly file: string) {
    this.assetFolder = `${file}.assets`;
  }

  read(): Change[] {
    if (!fs.existsSync(this.file)) return [];
    // What follows the last line break is a write that was cut short, and so never acknowledged.
    const lines = fs.readFileSync(this.file, "utf8").split("\n").slice(0, -1);
    return lines.map((line, index) => {
      try {
        return this.decode(line);
      } catch {
        throw new CloudError(`${this.file}:${index + 1} is damaged. Delete the local cloud's folder to start afresh.`);
      }
    });
  }

  /** The first write of a process replaces the history by its outcome. A process that only reads changes nothing. */
  write(change: Change, outcome: () => Change[]): void {
    if (this.isCompact) fs.appendFileSync(this.file, this.encode(change), PRIVATE);
    else this.compact(outcome());
  }

  private compact(changes: Change[]): void {
    fs.mkdirSync(path.dirname(this.file), { recursive: true });
    fs.writeFileSync(`${this.file}.partial`, changes.map((change) => this.encode(change)).join(""), PRIVATE);
    fs.renameSync(`${this.file}.partial`, this.file);
    this.isCompact = true;
    if (!fs.existsSync(this.assetFolder)) return;
    const kept = changes.flatMap(({ put }) => Object.values(put?.state ?? {}).filter(isKeptFile));
    const inUse = new Set(kept.map(({ file }) => path.basename(file)));
    for (const name of fs.readdirSync(this.assetFolder)) {
      if (!inUse.has(name)) fs.rmSync(path.join(this.assetFolder, name));
    }
  }

  /** Assets are written by name alone, so that the folder can be moved or copied. */
  private encode({ put, ...change }: Change): string {
    const byName = (value: unknown): unknown =>
      isKeptFile(value) && path.dirname(value.file) === this.assetFolder
        ? { $asset: path.basename(value.file) }
        : value;
    return `${JSON.stringify({ ...change, put: put && { ...put, state: mapValues(put.state, byName) } })}\n`;
  }

  private decode(line: string): Change {
    const { put, ...change } = JSON.parse(line) as Change;
    const byPath = (value: unknown): unknown =>
      isObject(value) && typeof value.$asset === "string" ? { file: path.join(this.assetFolder, value.$asset) } : value;
    return { ...change, put: put && { ...put, state: mapValues(put.state, byPath) } };
  }
}
