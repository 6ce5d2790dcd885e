import { type ChildProcess, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Readable } from "node:stream";
import { unzipSync } from "fflate";
import type { Emit } from "../events";
import { killGroup } from "./kill";
import { readLines } from "./lines";

const MAX_LOG_LINE = 256 * 1024;

export interface Launch {
  /** Names the process in log events. */
  source: string;
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

/** The folders and processes of deployed code, none of which outlives the server. It is no security boundary. */
export class Sandbox {
  private opened?: { root: string; janitor: ChildProcess };
  private readonly running = new Set<ChildProcess>();
  private isClosed = false;

  constructor(private readonly emit: Emit) {}

  /** Extracts a zip into a new folder. */
  unpack(zip: Uint8Array): string {
    const files = Object.entries(unzipSync(zip, { filter: ({ name }) => !name.endsWith("/") }));
    const folder = fs.mkdtempSync(path.join(this.open().root, "code-"));
    for (const [name, content] of files) {
      const file = path.join(folder, name);
      if (!file.startsWith(folder + path.sep)) throw new Error(`The zip's entry "${name}" lies outside its root.`);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      // The zip library does not tell modes, and a bundled program must be able to run.
      fs.writeFileSync(file, content, { mode: 0o755 });
    }
    return folder;
  }

  /** Starts a process whose output becomes log events. Its descriptor 3 is a two-way channel. */
  start({ source, command, args, cwd, env }: Launch): ChildProcess {
    const { root, janitor } = this.open();
    const child = spawn(command, args, {
      cwd,
      env: { TMPDIR: root, ...env },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      detached: true,
      windowsHide: true,
    });
    const { pid } = child;
    if (pid === undefined) return child;

    this.running.add(child);
    janitor.stdin?.write(`started ${pid}\n`);
    child.on("exit", () => {
      killGroup(pid);
      this.running.delete(child);
      if (!this.isClosed) janitor.stdin?.write(`ended ${pid}\n`);
    });
    for (const stream of ["stdout", "stderr"] as const) {
      readLines(child[stream] as Readable, MAX_LOG_LINE, (line) => this.emit({ type: "log", source, stream, line }));
    }
    return child;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    if (!this.opened) return;
    const { root, janitor } = this.opened;
    await Promise.all([...this.running].map(stop));
    await fs.promises.rm(root, { recursive: true, force: true });
    await stop(janitor);
  }

  private open(): { root: string; janitor: ChildProcess } {
    if (this.isClosed) throw new Error("The local cloud is shutting down.");
    if (this.opened) return this.opened;
    const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agentcore-serve-")));
    // Node looks upwards for a package.json, and must not find someone else's.
    fs.writeFileSync(path.join(root, "package.json"), '{"type":"commonjs"}');
    const janitor = spawn(process.execPath, [path.join(__dirname, "janitor.js"), root], {
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
      windowsHide: true,
    });
    const warn = (error: Error): void =>
      this.emit({ type: "warning", message: `${root} may be left behind: ${error.message}` });
    janitor.on("error", warn).stdin.on("error", warn);
    return (this.opened = { root, janitor });
  }
}

function stop(child: ChildProcess): Promise<unknown> {
  return new Promise((resolve) => {
    child.once("exit", resolve);
    if (!child.kill("SIGKILL")) resolve(undefined);
  });
}
