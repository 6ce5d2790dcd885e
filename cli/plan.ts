import type { ResourceDescription } from "../local/mocks";
import { plural } from "../tree/problems";
import { leanPulumi } from "./lean-pulumi";
import { mermaid } from "./mermaid";
import { type FileOptions, findTreeFile, requireTree } from "./tree-file";

export interface PlanOptions extends FileOptions {
  format: "text" | "json" | "mermaid";
}

export async function plan(given: string | undefined, { format, ...options }: PlanOptions): Promise<void> {
  const args = findTreeFile(given, options);
  const read = requireTree(args);
  if (format === "mermaid") return console.log(mermaid(read.tree));
  leanPulumi();
  const [{ simulate }, { alone }, { describeResources }] = await Promise.all([
    import("./simulate.js"),
    import("./testing/program.js"),
    import("../local/mocks.js"),
  ]);
  const resources = describeResources(await simulate(args, read, alone));
  console.log(format === "json" ? JSON.stringify(resources, null, 2) : asTable(resources));
}

function asTable(resources: ResourceDescription[]): string {
  const rows = resources
    .map(({ type, name }) => ({ name, type: type.replace(/\/[^:]+/, "") }))
    .sort((left, right) => left.name.localeCompare(right.name));
  const width = rows.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return [
    ...rows.map(({ name, type }) => `+ ${name.padEnd(width)}  ${type}`),
    `${plural(rows.length, "resource")} to create`,
  ].join("\n");
}
