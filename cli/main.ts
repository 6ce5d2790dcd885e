#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import type { BuiltinsOptions } from "./builtins";
import type { CheckOptions } from "./check";
import type { InvokeOptions } from "./client/invoke";
import type { LogsOptions } from "./client/logs";
import type { ClientOptions } from "./client/tools";
import type { DevOptions } from "./dev";
import { Failure } from "./failure";
import type { PlanOptions } from "./plan";
import { WrongUsage } from "./usage";

// Each command loads its own module when it runs: `check` must not pay for loading Pulumi.
const program = new Command("pulumi-agentcore")
  .description("Check, plan and run an ai tree for AWS Bedrock AgentCore.")
  .enablePositionalOptions()
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

function addPair(pair: string, pairs: Record<string, string> = {}): Record<string, string> {
  const equals = pair.indexOf("=");
  if (equals < 1) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...pairs, [pair.slice(0, equals)]: pair.slice(equals + 1) };
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Give a number up to 65535.");
  return Number(text);
}

const MILLISECONDS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseDuration(text: string): number {
  const [, count, unit = ""] = /^(\d{1,4})([smhd])$/.exec(text) ?? [];
  if (!count) throw new InvalidArgumentError("Write it like 30s, 10m, 2h or 7d.");
  return Number(count) * (MILLISECONDS[unit] as number);
}

function parseSession(text: string): string {
  if (!/^[!-~]{33,256}$/.test(text)) throw new InvalidArgumentError("AWS takes 33 to 256 characters, such as a UUID.");
  return text;
}

/** A command that may read a tree file, with the flags that give values to its variables. */
const treeCommand = (name: string): Command =>
  program
    .command(name)
    .option("--stage <stage>", "the stack's name, and the file's ${sls:stage}", "dev")
    .option("--option <name=value>", "a value for ${opt:name} (repeatable)", addPair)
    .option("--param <name=value>", "a value for ${param:name} (repeatable)", addPair)
    .option("--reference <name=value>", "a value for what the file names but does not deploy (repeatable)", addPair);

const fileCommand = (name: string): Command =>
  treeCommand(name).argument("[file]", "the tree file (default: ai.yml, else serverless.yml)");

/** A command that talks to a gateway or an agent, local or deployed. */
const clientCommand = (name: string): Command =>
  treeCommand(name)
    .option("--token <jwt>", "a bearer token (default for a URL or an ARN: $AGENTCORE_TOKEN)")
    .option("--region <region>", "the region to sign for at a local URL (default: us-east-1)");

const GATEWAY = "a key, a URL or an ARN (default: this project's)";

fileCommand("check")
  .description("validate a tree file")
  .option("--json", "print the problems as JSON")
  .action(async (file: string | undefined, options: CheckOptions) => (await import("./check.js")).check(file, options));

fileCommand("plan")
  .description("show what a tree file would create")
  .addOption(new Option("--format <format>", "how to print it").choices(["text", "json", "mermaid"]).default("text"))
  .action(async (file: string | undefined, options: PlanOptions) => (await import("./plan.js")).plan(file, options));

fileCommand("dev")
  .description("serve a tree file on this machine, and reload on every save")
  .option("--port <port>", "the port; 0 takes any free one", parsePort, 7878)
  .option("--no-auth", "let every request in, for clients such as MCP Inspector")
  .action(async (file: string | undefined, options: DevOptions) => (await import("./dev/index.js")).dev(file, options));

clientCommand("tools")
  .description("list a gateway's tools")
  .argument("[gateway]", GATEWAY)
  .option("--json", "print them as JSON, with their schemas")
  .action(async (gateway: string | undefined, options: ClientOptions) =>
    (await import("./client/tools.js")).tools(gateway, options),
  );

clientCommand("call")
  .description("call a tool")
  .usage("[options] [gateway] <tool> [arguments]")
  .argument("<words...>")
  .addHelpText("after", `\n[gateway] is ${GATEWAY}.\n[arguments] is a JSON object, or - to read one from stdin.`)
  .option("--json", "print the whole MCP result")
  .action(async (words: string[], options: ClientOptions) => (await import("./client/tools.js")).call(words, options));

clientCommand("invoke")
  .description("talk to an agent")
  .usage("[options] [agent] <prompt>")
  .argument("<words...>")
  .addHelpText("after", `\n[agent] is ${GATEWAY}.\n<prompt> is text, a JSON object, or - to read either from stdin.`)
  .option("--session <id>", "the session to go on with (default: a new one)", parseSession)
  .option("--json", "print the answer, or each event of a stream, as a line of JSON")
  .action(async (words: string[], options: InvokeOptions) =>
    (await import("./client/invoke.js")).invoke(words, options),
  );

program
  .command("logs")
  .description("print what an agent or a function logged")
  .argument("[source]", "a key, an agent's URL, or an ARN (default: all that ran locally)")
  .addOption(new Option("--since <time>", "how far back").argParser(parseDuration).default(parseDuration("1h"), "1h"))
  .option("-f, --follow", "go on printing new lines")
  .option("--json", "print each as a line of JSON")
  .action(async (source: string | undefined, options: LogsOptions) =>
    (await import("./client/logs.js")).logs(source, options),
  );

clientCommand("mcp")
  .description("offer a gateway on stdin and stdout, for MCP clients that cannot sign requests")
  .argument("[gateway]", GATEWAY)
  .action(async (gateway: string | undefined, options: ClientOptions) =>
    (await import("./client/bridge.js")).bridge(gateway, options),
  );

program
  .command("local")
  .description("run the Pulumi CLI on this folder's project, against the local cloud")
  .argument("<pulumi arguments...>", "for example: up --yes")
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (pulumiArguments: string[]) => (await import("./local.js")).local(pulumiArguments));

program
  .command("builtins")
  .description("list the built-in tools and what each needs")
  .option("--json", "print them as JSON, with their schemas")
  .action(async (options: BuiltinsOptions) => (await import("./builtins.js")).builtins(options));

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  if (!(error instanceof Failure || error instanceof WrongUsage)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = error instanceof Failure ? 1 : 2;
});
