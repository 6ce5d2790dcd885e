#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { Failure } from "./failure";

// Each command loads its own module when it runs: `check` must not pay for loading Pulumi.
const program = new Command("pulumi-agentcore")
  .description("Check, plan and run an ai tree for AWS Bedrock AgentCore.")
  .enablePositionalOptions()
  .showHelpAfterError("(add --help for usage)")
  .exitOverride();

program
  .command("local")
  .description("run the Pulumi CLI on this folder's project, against the local cloud")
  .argument("<pulumi arguments...>", "for example: up --yes")
  .passThroughOptions()
  .allowUnknownOption()
  .action(async (pulumiArguments: string[]) => (await import("./local.js")).local(pulumiArguments));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  if (!(error instanceof Failure)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
