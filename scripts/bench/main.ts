import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { type Contender, GROUPS, contendersFor } from "./contenders";
import { type Measurement, compare } from "./measure";
import { lambdaTools, largeSpec } from "./workloads";

/** `limit` is the most that ours may take, as a share of what the other takes. */
const GOALS: [ours: Contender, other: Contender, figure: keyof Measurement, limit: number][] = [
  ["check", "CDK", "seconds", 1 / 8],
  ["check", "CDK, no validation", "seconds", 1],
  ["plan", "CDK", "seconds", 1 / 2],
  ["plan", "CDK", "megabytes", 1],
  ["TypeScript", "by hand", "seconds", 1],
  ["YAML", "TypeScript", "seconds", 1.25],
  ["policy pack", "TypeScript", "seconds", 1.5],
];

const { values: options } = parseArgs({
  options: {
    sizes: { type: "string", default: "1,10,100,1000,openapi" },
    only: { type: "string", default: Object.keys(GROUPS).join() },
    runs: { type: "string", default: "5" },
  },
});

function printTable(rows: string[][]): void {
  const lines = rows.map((row) => `| ${row.join(" | ")} |`);
  console.log([lines[0], `|${" --- |".repeat(rows[0]?.length ?? 0)}`, ...lines.slice(1), ""].join("\n"));
}

async function bench(root: string): Promise<void> {
  const workloads = options.sizes
    .split(",")
    .map((size) => (size === "openapi" ? largeSpec() : lambdaTools(Number(size))));
  const names = options.only.split(",").flatMap((name) => GROUPS[name as keyof typeof GROUPS] ?? [name as Contender]);
  const results: Map<string, Measurement>[] = [];
  for (const workload of workloads) {
    console.error(`Measuring ${workload.name}…`);
    const commands = await contendersFor(workload, path.join(root, String(results.length)));
    results.push(compare(new Map(names.map((name) => [name, commands[name]])), Number(options.runs)));
  }

  const sizes = workloads.map(({ name }) => name);
  const cell = (found?: Measurement): string =>
    `${found?.seconds.toFixed(2)} / ${found?.cpuSeconds.toFixed(2)} / ${found?.megabytes.toFixed(0)}`;
  console.log(
    `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}, medians of ${options.runs}\n`,
  );
  printTable([
    ["Wall s / CPU s / MB", ...sizes],
    ...names.map((name) => [name, ...results.map((result) => cell(result.get(name)))]),
  ]);
  const goals = GOALS.filter(([ours, other]) => names.includes(ours) && names.includes(other)).map(
    ([ours, other, figure, limit]) => [
      `${ours} ÷ ${other}${figure === "megabytes" ? ", memory" : ""}`,
      `≤ ${limit}`,
      ...results.map((result) => {
        const ratio = (result.get(ours)?.[figure] ?? NaN) / (result.get(other)?.[figure] ?? NaN);
        return ratio <= limit ? ratio.toFixed(2) : `**${ratio.toFixed(2)}**`;
      }),
    ],
  );
  printTable([["Ratio (bold is a miss)", "Goal", ...sizes], ...goals]);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "agentcore-bench-"));
void bench(scratch).finally(() => fs.rmSync(scratch, { recursive: true, force: true }));
