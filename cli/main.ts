#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import type { BuiltinsOptions } from "./builtins";
import type { CheckOptions } from "./check";
import { Failure } from "./failure";
import type { PlanOptions } from "./plan";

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

/** A command that reads a tree file, with the flags that give values to its variables. */
const fileCommand = (name: string): Command =>
  program
    .command(name)
    .argument("[file]", "the tree file (default: ai.yml, else serverless.yml)")
    .option("--stage <stage>", "the stack's name, and the file's ${sls:stage}", "dev")
    .option("--option <name=value>", "a value for ${opt:name} (repeatable)", addPair)
    .option("--param <name=value>", "a value for ${param:name} (repeatable)", addPair)
    .option("--reference <name=value>", "a value for what the file names but does not deploy (repeatable)", addPair);

fileCommand("check")
  .description("validate a tree file")
  .option("--json", "print the problems as JSON")
  .action(async (file: string | undefined, options: CheckOptions) => (await import("./check.js")).check(file, options));

fileCommand("plan")
  .description("show what a tree file would create")
  .addOption(new Option("--format <format>", "how to print it").choices(["text", "json"]).default("text"))
  .action(async (file: string | undefined, options: PlanOptions) => (await import("./plan.js")).plan(file, options));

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

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  if (!(error instanceof Failure)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
