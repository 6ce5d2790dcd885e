// Reads and deploys the tree, apart from the server: Pulumi loads while the server starts, and never holds up a call.
import path from "node:path";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Place, StoredResource } from "../../local/store";
import type { Result, Tree } from "../../tree";
import { leanPulumi } from "../lean-pulumi";
import { type FileArguments, readFile } from "../tree-file";
import { type Outline, outlineOf, sourcesOf } from "./outline";

export interface Snapshot {
  place: Place;
  resources: StoredResource[];
}

export type Request = { step: "read" } | { step: "build"; onlyCode: boolean } | { step: "close" };
export type Answer = { value: Outline | Snapshot } | { error: string };

const port = parentPort as MessagePort;
const args = workerData as FileArguments;

let result: Result | undefined;
/** The last good build. `zips` has one file for each of `sources`. */
let last: { snapshot: Snapshot; sources: string; zips: string[] } | undefined;

function read(): Outline {
  result = readFile(args);
  return outlineOf(args.file, result.tree, result.problems, result.files);
}

async function build(read: Result, onlyCode: boolean): Promise<Snapshot> {
  const [{ simulate }, { OUTPUT_FOLDER }, { buildZip }] = await libraries();
  const sources = sourcesOf(read.tree as Tree);
  const options = { outputFolder: path.resolve(OUTPUT_FOLDER), progress: console.error };
  const zipAll = (): Promise<string[]> =>
    Promise.all(sources.map(async (source) => (await buildZip(source, options)).file));

  if (onlyCode && last?.sources === JSON.stringify(sources)) {
    // If packaging fails, so does the deployment below, which says where in the tree.
    const zips = await zipAll().catch(() => undefined);
    const snapshot = zips && withZips(last.snapshot, last.zips, zips);
    if (snapshot) return (last = { ...last, snapshot, zips }).snapshot;
  }
  // Zips that are asked for together are made once.
  const [zips, { store }] = await Promise.all([zipAll().catch(() => []), simulate(args, read)]);
  last = { snapshot: { place: store.place, resources: store.all() }, sources: JSON.stringify(sources), zips };
  return last.snapshot;
}

/** The same deployment with new code, unless it is unclear which resource takes which zip. */
function withZips({ place, resources }: Snapshot, before: string[], after: string[]): Snapshot | undefined {
  const successors = new Map(before.map((file, index) => [file, after[index]]));
  if (after.some((file, index) => successors.get(before[index] ?? "") !== file)) return undefined;
  const unused = new Set(before);
  const replaced = resources.map((resource) => {
    const key = resource.state.code ? "code" : "source";
    const { file = "" } = (resource.state[key] ?? {}) as { file?: string };
    if (!successors.has(file)) return resource;
    unused.delete(file);
    return { ...resource, state: { ...resource.state, [key]: { file: successors.get(file) } } };
  });
  return unused.size === 0 ? { place, resources: replaced } : undefined;
}

function libraries(): Promise<
  [
    typeof import("../simulate.js"),
    typeof import("../../components/code.js"),
    typeof import("../../components/zip/index.js"),
  ]
> {
  return Promise.all([
    import("../simulate.js"),
    import("../../components/code.js"),
    import("../../components/zip/index.js"),
  ]);
}

async function answer(request: Request): Promise<void> {
  if (request.step === "close") process.exit();
  try {
    const value = request.step === "read" ? read() : await build(result as Result, request.onlyCode);
    port.postMessage({ value } satisfies Answer);
  } catch (error) {
    port.postMessage({ error: (error as Error).message } satisfies Answer);
  }
  if (result?.tree) await libraries();
}

leanPulumi();
port.on("message", (request: Request) => void answer(request));
