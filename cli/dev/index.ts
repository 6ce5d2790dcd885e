import { once } from "node:events";
import type { DataPlane, ServeEvent } from "../../local/serve";
import { Failure } from "../failure";
import { type FileOptions, findTreeFile } from "../tree-file";
import { Builder } from "./builder";
import { announce, record, withdraw } from "./files";
import type { Loaded } from "./live-tree";
import { clock, eventLine, overview } from "./screen";

export interface DevOptions extends FileOptions {
  port: number;
  auth: boolean;
}

/** Serves a tree file until the process is told to stop. */
export async function dev(given: string | undefined, { port, auth, ...options }: DevOptions): Promise<void> {
  const args = findTreeFile(given, options);
  const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
  // The builder's thread starts first, and the server's modules load meanwhile.
  const builder = new Builder(args);
  const reading = builder.read();
  reading.catch(() => undefined);
  const [{ serve }, { LiveTree }, { directoryOf }] = await Promise.all([
    import("../../local/serve/index.js"),
    import("./live-tree.js"),
    import("./directory.js"),
  ]);

  let plane: DataPlane | undefined;
  let shown: string | undefined;
  const tree = new LiveTree(args.file, builder, async ({ store, outline, milliseconds }: Loaded) => {
    const directory = await directoryOf(store, plane as DataPlane);
    announce((plane as DataPlane).origin, directory);
    const screen = overview(directory, outline.tools, auth);
    if (screen !== shown) console.log(`${screen}\n`);
    const ready = `Serving ${args.file}. A save is live on the next call; Ctrl-C stops.`;
    console.log(shown === undefined ? ready : `${clock()} reloaded in ${Math.round(milliseconds)} ms`);
    shown = screen;
  });
  try {
    plane = await serve(() => tree.current(), { port, auth, onEvent: show }).catch((error: NodeJS.ErrnoException) => {
      if (error.syscall !== "listen") throw error;
      const reason = error.code === "EADDRINUSE" ? "is in use" : `cannot be opened (${error.code})`;
      throw new Failure(`port ${port} ${reason}. Choose another with --port.`);
    });
    // The first call needs ajv, and this thread is idle while the other deploys.
    await Promise.race([stopped, Promise.all([tree.start(reading), import("ajv"), stopped])]);
  } finally {
    await Promise.all([plane?.close(), tree.close(), builder.close()]);
    withdraw();
  }
}

function show(event: ServeEvent): void {
  record(event);
  const line = `${clock()} ${eventLine(event)}`;
  if (event.type === "warning") console.error(line);
  else print(line);
}

let unprinted = "";

/** The lines of one turn of the event loop are written together, since each write holds up the server. */
function print(line: string): void {
  if (!unprinted) {
    setImmediate(() => {
      process.stdout.write(unprinted);
      unprinted = "";
    });
  }
  unprinted += `${line}\n`;
}
