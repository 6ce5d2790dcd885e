// Measures `dev`. `--soak` runs only the soak, for one round. A wrong, stale or lost answer fails the run.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { concurrently, Server } from "./dev-server";
import { median } from "./measure";

const DEV = [path.join(__dirname, "../../dist/cli/main.js"), "dev", "--port"];
const BARE = ["--require", require.resolve("tsx/cjs"), path.join(__dirname, "dev-bare-server.ts")];
const CALLS = 10_000;
const CALLS_IN_TURN = 3000;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "agentcore-bench-"));
const write = (name: string, text: string): void => fs.writeFileSync(path.join(folder, name), text);
let version = 0;

function saveTree(description: string): void {
  const inputSchema = { type: "object", properties: { text: { type: "string" } }, required: ["text"] };
  const toolSchema = [{ name: "say", description, inputSchema }];
  const functions = { echo: { handler: "echo.handler", timeout: 60 }, crash: { handler: "crash.handler" } };
  const tools = { echo: { function: "echo", toolSchema }, crash: { function: "crash", toolSchema } };
  const gateways = { default: { authorizer: "NONE", tools: ["echo", "crash"] } };
  write("ai.yml", JSON.stringify({ functions, ai: { tools, gateways } }));
}

function saveHandler(): void {
  write("echo.ts", `export const handler = async ({ text }: { text: string }) => ({ text, version: ${++version} });`);
}

/** Asserts that the answer is this call's own, from code no older than `oldest`. */
async function echo(server: Server, text: string, oldest = version): Promise<void> {
  const answer = await server.call("echo___say", text);
  assert.ok(answer.result && !answer.result.isError, JSON.stringify(answer));
  const echoed = JSON.parse(answer.result.content[0]?.text ?? "") as { text: string; version: number };
  assert.equal(echoed.text, text);
  assert.ok(echoed.version >= oldest, `version ${echoed.version} answered after ${oldest} was saved`);
}

async function using<Result>(args: string[], use: (server: Server) => Promise<Result>): Promise<Result> {
  const server = await Server.start(folder, args);
  return use(server).finally(() => server.stop());
}

async function repeat(count: number, measure: () => Promise<number>): Promise<number[]> {
  const figures = [];
  while (figures.length < count) figures.push(await measure());
  return figures;
}

async function timed(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The servers take turns, so that other load on the machine slows them alike. The first round warms them up. */
async function callsPerSecond(servers: Server[]): Promise<number[]> {
  const times = servers.map((): number[] => []);
  for (let round = 0; round < 8; round++) {
    for (const [index, server] of servers.entries()) {
      times[index]?.push(await timed(() => concurrently(CALLS_IN_TURN, (call) => echo(server, `call ${call}`, 0))));
    }
  }
  return times.map((rounds) => (CALLS_IN_TURN * 1000) / median(rounds.slice(1)));
}

/** Resolves to the server's memory after the round. */
async function soak(server: Server): Promise<number> {
  await concurrently(CALLS, async (index) => {
    if (index % 2000 === 500) saveHandler();
    if (index % 2000 === 1500) saveTree(`Repeats a text, as of call ${index}.`);
    if (index % 500 === 250) assert.equal((await server.call("crash___say", "")).result?.isError, true);
    else await echo(server, `call ${index}`);
  });
  return server.megabytes();
}

async function speed(): Promise<void> {
  const firstAnswer = (server: Server): Promise<number> =>
    echo(server, "first").then(() => performance.now() - server.startedAt);
  const starts = await repeat(5, () => using(DEV, firstAnswer));
  console.log(`First answer after starting: ${median(starts).toFixed(0)} ms (goal: 1000)`);

  const saves = await using(DEV, (server) => repeat(15, () => timed(() => (saveHandler(), echo(server, "saved")))));
  console.log(`First answer after saving a handler: ${median(saves).toFixed(0)} ms (goal: 200)`);

  const [ours = 0, bare = 0] = await using(DEV, (dev) => using(BARE, (other) => callsPerSecond([dev, other])));
  console.log(`Warm calls a second: ${ours.toFixed(0)} (goal: ${bare.toFixed(0)}, a bare server on the MCP SDK)`);
}

async function bench(): Promise<void> {
  const { values } = parseArgs({ options: { soak: { type: "boolean" } } });
  saveTree("Repeats a text.");
  saveHandler();
  write("crash.js", "exports.handler = async () => process.exit(1);");
  if (!values.soak) await speed();
  const memory = await using(DEV, (server) => repeat(values.soak ? 1 : 6, () => soak(server)));
  console.log(
    `Soak: no answer wrong, stale or lost. MB after each ${CALLS} calls: ${memory.map(Math.round).join(", ")}`,
  );
}

void bench().finally(() => fs.rmSync(folder, { recursive: true, force: true }));
