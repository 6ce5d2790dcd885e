import fs from "node:fs";
import querystring from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { isLoopback, parseJson } from "../../local/serve/http";
import { LOG_FILE, type LogEntry, OLDER_LOG_FILE } from "../dev/files";
import { Failure } from "../failure";
import { isAddress, parseUrl } from "./address";

export interface LogsOptions {
  /** In milliseconds. */
  since: number;
  follow?: boolean;
  json?: boolean;
}

/** Gives the entries that it has not given before, oldest first. */
export type LogReader = () => AsyncIterable<LogEntry> | Iterable<LogEntry>;

const LOCAL_POLL_MS = 200;
const AWS_POLL_MS = 2000;

export async function logs(given: string | undefined, { since, follow, json }: LogsOptions): Promise<void> {
  const start = Date.now() - since;
  const wanted = given && isAddress(given) && !given.startsWith("arn:") ? nameIn(parseUrl(given)) : given;
  const isDeployed = wanted?.startsWith("arn:");
  const read =
    wanted && isDeployed
      ? (await import("./cloudwatch.js")).cloudWatchReader(wanted, start)
      : localReader(wanted, start);
  let count = 0;
  for (;;) {
    for await (const entry of read()) {
      count++;
      console.log(json ? JSON.stringify(entry) : `${entry.time} [${entry.source}] ${entry.message}`);
    }
    if (!follow) break;
    await sleep(isDeployed ? AWS_POLL_MS : LOCAL_POLL_MS);
  }
  if (count === 0)
    console.error(`Nothing was logged${wanted ? ` by ${wanted}` : ""} in that time. --since looks further back.`);
}

/** The ARN or the local key of the agent at a URL. */
function nameIn(url: URL): string {
  const [, kind, segment = ""] = /^\/(runtimes|agents)\/([^/]+)/.exec(url.pathname) ?? [];
  const name = querystring.unescape(segment);
  if (kind === "agents" && isLoopback(url)) return name;
  if (!name.startsWith("arn:"))
    throw new Failure("this is not an agent's URL. Give that, or an agent's or function's ARN.");
  return `${name}/runtime-endpoint/${url.searchParams.get("qualifier") ?? "DEFAULT"}`;
}

function localReader(key: string | undefined, start: number): LogReader {
  /** By inode, since the newer file becomes the older. */
  let offsets = new Map<number, number>();
  return function* () {
    const before = offsets;
    offsets = new Map();
    for (const file of [OLDER_LOG_FILE, LOG_FILE]) {
      const stats = fs.statSync(file, { throwIfNoEntry: false });
      if (!stats) continue;
      const offset = before.get(stats.ino) ?? 0;
      const unread = stats.size > offset ? fs.readFileSync(file).subarray(offset) : Buffer.alloc(0);
      const whole = unread.subarray(0, unread.lastIndexOf("\n") + 1);
      offsets.set(stats.ino, offset + whole.length);
      for (const entry of whole.toString().split("\n").map(parseJson) as (LogEntry | undefined)[]) {
        if (entry && Date.parse(entry.time) >= start && (!key || `.${entry.source}`.endsWith(`.${key}`))) yield entry;
      }
    }
  };
}
