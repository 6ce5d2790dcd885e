import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export interface Command {
  folder: string;
  /** The arguments of `node`. */
  args: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
}

/** Runs a whole process under GNU time, which also counts the children that it waits for. */
export function measure({ folder, args, env }: Command): Measurement {
  const usage = path.join(folder, "usage.txt");
  const start = performance.now();
  const { status, error, stdout, stderr } = spawnSync(
    "time",
    ["-f", "%U %S %M", "-o", usage, process.execPath, ...args],
    {
      cwd: folder,
      env: { ...process.env, ...env },
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  const seconds = (performance.now() - start) / 1000;
  if (error) throw new Error(`The benchmark needs GNU time on PATH (${error.message}).`);
  if (status !== 0)
    throw new Error(`node ${args.join(" ")} failed in ${folder}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  const [user = NaN, system = NaN, kilobytes = NaN] = fs.readFileSync(usage, "utf8").split(" ").map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024 };
}

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? NaN;
}

/** Runs the commands in turn, `runs` times, and gives each one's medians, which a cold first run does not move. */
export function compare(commands: Map<string, Command>, runs: number): Map<string, Measurement> {
  const rounds = Array.from({ length: runs }, () => [...commands.values()].map(measure));
  return new Map(
    [...commands.keys()].map((name, index) => {
      const of = (figure: keyof Measurement): number => median(rounds.map((round) => round[index]?.[figure] ?? NaN));
      return [name, { seconds: of("seconds"), cpuSeconds: of("cpuSeconds"), megabytes: of("megabytes") }];
    }),
  );
}
