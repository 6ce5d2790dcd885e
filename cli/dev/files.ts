// What `dev` leaves in the project's folder for the other commands.
import fs from "node:fs";
import path from "node:path";
import type { ServeEvent } from "../../local/serve";
import type { Directory } from "../client/endpoint";

const FOLDER = ".agentcore";
const ANNOUNCEMENT = path.join(FOLDER, "dev.json");
export const LOG_FILE: string = path.join(FOLDER, "logs.jsonl");
/** At this size the log becomes the older of two files. */
const MAX_LOG_BYTES = 5 * 2 ** 20;
export const OLDER_LOG_FILE: string = path.join(FOLDER, "logs.older.jsonl");
const PRIVATE = { mode: 0o600 };

export interface Announcement extends Directory {
  pid: number;
  origin: string;
}

export interface LogEntry {
  time: string;
  source: string;
  message: string;
}

function prepareFolder(): void {
  fs.mkdirSync(FOLDER, { recursive: true });
  const ignoreFile = path.join(FOLDER, ".gitignore");
  if (!fs.existsSync(ignoreFile)) fs.writeFileSync(ignoreFile, "*\n");
}

export function announce(origin: string, directory: Directory): void {
  prepareFolder();
  const draft = `${ANNOUNCEMENT}.${process.pid}`;
  fs.writeFileSync(draft, JSON.stringify({ pid: process.pid, origin, ...directory }), PRIVATE);
  fs.renameSync(draft, ANNOUNCEMENT);
}

/** What the `dev` that runs in this folder serves, if one does. */
export function announcement(): Announcement | undefined {
  try {
    const found = JSON.parse(fs.readFileSync(ANNOUNCEMENT, "utf8")) as Announcement;
    // Signal 0 only asks whether the process exists: one that was killed leaves its file behind.
    process.kill(found.pid, 0);
    return found;
  } catch {
    return undefined;
  }
}

export function withdraw(): void {
  if (announcement()?.pid === process.pid) fs.rmSync(ANNOUNCEMENT);
}

let unwritten = "";

/** Keeps what deployed code prints, for `logs`. The lines of one turn of the event loop are written together. */
export function record(event: ServeEvent): void {
  if (event.type !== "log") return;
  if (!unwritten) setImmediate(flush);
  const entry: LogEntry = { time: new Date().toISOString(), source: event.source, message: event.line };
  unwritten += `${JSON.stringify(entry)}\n`;
}

function flush(): void {
  const lines = unwritten;
  unwritten = "";
  try {
    prepareFolder();
    fs.appendFileSync(LOG_FILE, lines, PRIVATE);
    if (fs.statSync(LOG_FILE).size > MAX_LOG_BYTES) fs.renameSync(LOG_FILE, OLDER_LOG_FILE);
  } catch (error) {
    console.error(`warning: the logs are not being kept: ${(error as Error).message}`);
  }
}
