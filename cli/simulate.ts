import path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { Ai, ReadArguments } from "../components/ai";
import type { AiArgs } from "../components/generated/args";
import type { LocalCloud } from "../local/cloud";
import { CloudError } from "../local/resources/errors";
import type { Result } from "../tree";
import { UNREAD_PARAMETER } from "../tree/file/lookups";
import { Failure } from "./failure";
import { type Watch, deployProgram } from "./testing/program";
import { type FileArguments, problemLine } from "./tree-file";

/** Deploys a tree file that has been read, as a stack named for its stage, to a new local cloud in memory. */
export async function simulate({ stage, ...args }: FileArguments, read: Result, watch?: Watch): Promise<LocalCloud> {
  const service = read.tree?.service;
  const region = service?.region?.name;
  const project = service?.name ?? path.basename(path.dirname(path.resolve(args.file)));
  const options = { project, stack: stage, region: typeof region === "string" ? region : undefined };
  // Without an engine, Pulumi writes progress to stdout, which is for results.
  const { log } = console;
  console.log = console.error;
  process.once("beforeExit", stalled);
  try {
    return (await deployProgram(() => new Ai("ai", withStandIns(args, read)), options, watch)).cloud;
  } catch (error) {
    throw pulumi.RunError.isInstance(error) || error instanceof CloudError ? new Failure(error.message) : error;
  } finally {
    console.log = log;
    process.off("beforeExit", stalled);
  }
}

/** `leanPulumi` turns off the SDK's own check, without which a stall would end the command as a success. */
function stalled(): never {
  throw new Error("The deployment waits for a value that never comes.");
}

/** There is no AWS to read SSM parameters from, so each one that was not given gets a stand-in and a warning. */
function withStandIns(args: AiArgs, read: Result): AiArgs {
  let { references } = args;
  for (const { request, site } of read.tree?.service?.lookups ?? []) {
    if (request.kind !== "parameter" || !site) continue;
    const name = `ssm:${request.name}`;
    references = { ...references, [name]: UNREAD_PARAMETER };
    const message = `SSM is not read here, so a stand-in takes this parameter's place. For another value, add --reference "${name}=VALUE".`;
    console.error(problemLine(site.problem("warning", message)));
  }
  return references === args.references ? (new ReadArguments(read) as AiArgs) : { ...args, references };
}
