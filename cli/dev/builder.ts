import { once } from "node:events";
import path from "node:path";
import { Worker } from "node:worker_threads";
import { Store } from "../../local/store";
import { Failure } from "../failure";
import type { FileArguments } from "../tree-file";
import type { Answer, Request, Snapshot } from "./builder-thread";
import type { Outline } from "./outline";

/** Turns a tree file into a store, one step at a time, in a thread of its own. */
export class Builder {
  private thread?: Worker;

  constructor(private readonly args: FileArguments) {}

  read(): Promise<Outline> {
    return this.ask({ step: "read" });
  }

  /** Deploys the tree that was last read. With `onlyCode`, it replaces the zips and leaves the rest, if it can. */
  async build(onlyCode: boolean): Promise<Store> {
    const { place, resources } = await this.ask<Snapshot>({ step: "build", onlyCode });
    const store = new Store(place);
    for (const resource of resources) store.put(resource);
    return store;
  }

  async close(): Promise<void> {
    if (!this.thread) return;
    // Unlike `terminate`, this lets the thread remove its temporary files.
    this.thread.postMessage({ step: "close" } satisfies Request);
    await once(this.thread, "exit");
  }

  private async ask<Value>(request: Request): Promise<Value> {
    this.thread ??= new Worker(path.join(__dirname, "builder-thread.js"), { workerData: this.args })
      // The step that is under way gets the error, and the next one gets a new thread.
      .on("error", () => (this.thread = undefined));
    this.thread.postMessage(request);
    const [answer] = (await once(this.thread, "message")) as [Answer];
    if ("error" in answer) throw new Failure(answer.error);
    return answer.value as Value;
  }
}
