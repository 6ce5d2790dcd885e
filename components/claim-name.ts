import * as pulumi from "@pulumi/pulumi";
import { InvalidTreeError } from "./errors";

/** By resource monitor, of which each run of a program has its own. */
const claimed = new WeakMap<object, Set<string>>();

/** Pulumi lets two components share a name if their parents differ in type, but names in AWS leave the parents out. */
export function claimName(type: string, name: string, run: object = pulumi.runtime.getMonitor() ?? {}): void {
  const names = claimed.get(run) ?? new Set();
  const id = `${type.split(":").at(-1)} named ${JSON.stringify(name)}`;
  if (names.has(id)) {
    const message = `this stack has another ${id}, and their resources would get the same names in AWS. Rename one.`;
    throw new InvalidTreeError([{ severity: "error", path: "", line: null, message }]);
  }
  claimed.set(run, names.add(id));
}
