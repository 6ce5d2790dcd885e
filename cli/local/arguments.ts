import path from "node:path";
import { Failure } from "../failure";

export interface Invocation {
  command: string;
  rest: string[];
  takesConfigFile: boolean;
  /** It uses the config file beside Pulumi.yaml and cannot be given another, so it must not run in the project. */
  avoidsProject: boolean;
  runsProviders: boolean;
}

const OPERATIONS = ["up", "preview", "refresh", "destroy", "import"];

/**
 * The commands that stay within one stack, with their subcommands where others would not. Anything unlisted is
 * refused, so that a command which a later Pulumi adds cannot reach out.
 */
const COMMANDS = new Map<string, string[] | "any">([
  ...OPERATIONS.map((name) => [name, "any"] as const),
  ["config", ["get", "set", "set-all", "rm", "rm-all"]],
  ["stack", ["output", "export", "import", "history", "graph", "ls"]],
  ["state", ["delete", "rename", "repair", "protect", "unprotect", "taint", "untaint"]],
  ["cancel", "any"],
  ["version", "any"],
]);

/** Flags that choose another stack, folder, config file or key. `-s` and `-C` may follow other short flags: `-ys`. */
const REDIRECTING_FLAG = /^(--(stack|cwd|config-file|secrets-provider|remove|remote[a-z-]*)(?==|$)|-[defhijQruy]*[sC])/;

export function parseInvocation([command = "", ...rest]: string[]): Invocation {
  const subcommands = COMMANDS.get(command);
  if (!subcommands) {
    const allowed = [...COMMANDS.keys()].join(", ");
    throw new Failure(`\`local\` does not run \`pulumi ${command}\`. Start with one of: ${allowed}.`);
  }

  const beforeDashes = rest.includes("--") ? rest.slice(0, rest.indexOf("--")) : rest;
  const flag = beforeDashes.map((argument) => REDIRECTING_FLAG.exec(argument)?.[0]).find(Boolean);
  if (flag) {
    throw new Failure(`\`local\` keeps to a stack of its own, in this folder's .agentcore/local. Leave out ${flag}.`);
  }

  // Pulumi finds a subcommand behind flags too, so the first word must be a known one.
  const subcommand = beforeDashes.find((argument) => !argument.startsWith("-"));
  if (subcommands !== "any" && subcommand !== undefined && !subcommands.includes(rest[0] ?? "")) {
    throw new Failure(
      `\`local\` does not run \`pulumi ${command} ${subcommand}\`. ` +
        `Put one of these right after \`${command}\`: ${subcommands.join(", ")}.`,
    );
  }

  const runsProviders = OPERATIONS.includes(command);
  const avoidsProject = command === "stack" && (subcommand === "import" || subcommand === "history");
  return {
    command,
    rest: avoidsProject ? withAbsoluteFile(rest) : rest,
    takesConfigFile: runsProviders || command === "config",
    avoidsProject,
    runsProviders,
  };
}

function withAbsoluteFile(args: string[]): string[] {
  return args
    .flatMap((argument) => (argument.startsWith("--file=") ? ["--file", argument.slice("--file=".length)] : argument))
    .map((argument, index, all) => (all[index - 1] === "--file" ? path.resolve(argument) : argument));
}
