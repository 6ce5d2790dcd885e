import path from "node:path";
import spawn from "cross-spawn";
import { findEngine } from "./engine/find";

const STEPS = [
  ["local", "up", "--yes", "--skip-preview"],
  ["tools"],
  ["call", "prices___get_price", '{"item":"espresso"}'],
];

async function quickStart(): Promise<void> {
  const env = { ...process.env, PATH: (await findEngine()) + path.delimiter + process.env.PATH };
  const command = path.join(__dirname, "../dist/cli/main.js");
  for (const args of STEPS) {
    console.log(`\n$ pulumi-agentcore ${args.map((it) => (it.startsWith("{") ? `'${it}'` : it)).join(" ")}`);
    const { status } = spawn.sync(process.execPath, [command, ...args], { env, stdio: "inherit" });
    if (status !== 0) throw new Error(`\`${args[0]}\` failed.`);
  }
}

quickStart().catch((error: Error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
