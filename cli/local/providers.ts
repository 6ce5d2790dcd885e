import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Failure } from "../failure";
import type { Project } from "./project";

/** These run dynamic resources. They ship with the CLI, so an empty Pulumi home does not keep them out. */
const DYNAMIC_PROVIDERS = ["pulumi-nodejs", "pulumi-python"];

/** How the engine reports a provider that is blocked, and one that is not installed. */
const UNAVAILABLE = /(?:got not-simulated\/|no resource plugin 'pulumi-resource-)([\w-]+)/g;

/**
 * `PULUMI_DEBUG_PROVIDERS` entries for the real providers that the engine could still start. An entry that names no
 * port makes loading that provider fail. Source plugins are the project's own code and run, as its program does.
 */
export function blockedProviders({ folder, providers }: Project): string[] {
  const isSourcePlugin = (source: string): boolean => fs.existsSync(path.resolve(folder, source, "PulumiPlugin.yaml"));
  const binaries = providers.filter(({ source }) => !isSourcePlugin(source)).map(({ name }) => name);
  return [...DYNAMIC_PROVIDERS, ...binaries].map((name) => `${name}:not-simulated/${name}`);
}

/** Runs an operation that logs its events to the given file. If it fails for want of a provider, names that one. */
export async function namingUnsimulated(operation: (eventLog: string) => Promise<boolean>): Promise<boolean> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "agentcore-events-"));
  const eventLog = path.join(folder, "events.jsonl");
  try {
    fs.writeFileSync(eventLog, "");
    if (await operation(eventLog)) return true;
    const names = new Set([...fs.readFileSync(eventLog, "utf8").matchAll(UNAVAILABLE)].map(([, name]) => `"${name}"`));
    if (names.size === 0) return false;
    throw new Failure(
      `the local cloud cannot simulate the provider ${[...names].join(" or ")}, and never runs a real one. ` +
        `Leave those resources out when the stack's name is "local".`,
    );
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
