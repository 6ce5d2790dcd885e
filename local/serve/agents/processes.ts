import type { ChildProcess } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { NotSimulated } from "../errors";
import type { Plane } from "../plane";
import { environmentOf } from "../processes/environment";
import { readLines } from "../processes/lines";
import { findPython } from "../processes/python";
import { RevisionCache } from "../revision-cache";
import { readObject } from "../s3";
import { contractOf, type Runtime } from "./resources";

const START_SECONDS = 60;
const POLL_MS = 20;
const MAX_LINE = 500;
const LAST_LINES = 20;

interface Running {
  version: string;
  origin: Promise<string>;
  stopper: AbortController;
}

/** One process for each agent, started on first use, and again when it has ended or its code or settings changed. */
export class Agents {
  private readonly running = new Map<string, Running>();
  private readonly versions = new RevisionCache<string>();

  /** Where the agent's server listens. */
  async originOf(plane: Plane, runtime: Runtime): Promise<string> {
    const { name, state } = runtime;
    const code = state.agentRuntimeArtifact.codeConfiguration;
    if (!code) {
      throw new NotSimulated(
        `The local cloud runs zipped agents, and "${name}" is an image. Set its handler to run it from source.`,
      );
    }
    const readZip = (): Buffer => readObject(plane.store, `s3://${code.code.s3.bucket}/${code.code.s3.prefix}`);
    const settings = JSON.stringify([code, state.roleArn, state.environmentVariables, contractOf(runtime)]);
    const version = this.versions.get(plane.store, name, () =>
      createHash("sha256").update(settings).update(readZip()).digest("hex"),
    );
    const current = this.running.get(name);
    if (current?.version === version && !current.stopper.signal.aborted) return current.origin;

    current?.stopper.abort();
    const stopper = new AbortController();
    const origin = start(plane, runtime, code, readZip(), stopper);
    origin.catch(() => stopper.abort());
    this.running.set(name, { version, origin, stopper });
    return origin;
  }
}

interface Code {
  runtime: string;
  entryPoints: string[];
}

async function start(
  plane: Plane,
  runtime: Runtime,
  code: Code,
  zip: Buffer,
  stopper: AbortController,
): Promise<string> {
  const { port } = contractOf(runtime);
  const command = await commandFor(code);
  if (stopper.signal.aborted) throw new Error("The agent changed while it was starting. Call it again.");
  const cwd = plane.sandbox.unpack(zip);
  const { roleArn, environmentVariables } = runtime.state;
  const env = { ...environmentOf(plane, roleArn, environmentVariables), AGENTCORE_LOCAL_PORT: String(port) };
  const child = plane.sandbox.start({ ...command, source: runtime.name, cwd, env });
  stopper.signal.addEventListener("abort", () => child.kill("SIGKILL"));
  child.on("exit", () => {
    stopper.abort();
    // Whatever cannot be removed now goes with the sandbox.
    fs.rm(cwd, { recursive: true, force: true }, () => {});
  });
  await once(child, "spawn");
  return originOnceListening(child, port);
}

async function commandFor({ runtime, entryPoints }: Code): Promise<{ command: string; args: string[] }> {
  const entry = `./${entryPoints.at(-1)}`;
  if (runtime.startsWith("NODE"))
    return { command: process.execPath, args: ["--require", path.join(__dirname, "listen.js"), entry] };
  const command = await findPython(runtime.replace("PYTHON_", "").replace("_", "."));
  return { command, args: ["-u", "-s", "-X", "utf8", path.join(__dirname, "listen.py"), entry] };
}

/** An agent may bind its port to try it, or long before it listens, so the latest origin is tried until it connects. */
async function originOnceListening(child: ChildProcess, port: number): Promise<string> {
  const seen = { origin: "", errors: [] as string[], hasEnded: false };
  readLines(
    (child.stdio[3] as Readable).on("error", () => {}),
    MAX_LINE,
    (line) => (seen.origin = line),
  );
  readLines(child.stderr as Readable, MAX_LINE, (line) => (seen.errors = [...seen.errors, line].slice(-LAST_LINES)));
  child.on("close", () => (seen.hasEnded = true));
  const deadline = Date.now() + START_SECONDS * 1000;
  while (!seen.hasEnded && Date.now() < deadline) {
    const { origin } = seen;
    if (origin && (await accepts(new URL(origin)))) return origin;
    await sleep(POLL_MS);
  }
  const fault = seen.hasEnded ? "ended before it listened" : `did not listen within ${START_SECONDS} seconds`;
  throw new Error([`The agent ${fault} on port ${port}, where its protocol is served.`, ...seen.errors].join("\n"));
}

function accepts({ hostname, port }: URL): Promise<boolean> {
  const socket = net.connect(Number(port), hostname.replace(/[[\]]/g, ""));
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
