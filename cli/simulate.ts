import path from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { Ai } from "../components";
import { LocalCloud } from "../local/cloud";
import { mocksFor } from "../local/mocks";
import { CloudError } from "../local/resources/errors";
import type { Service } from "../tree/file";
import { Failure } from "./failure";

/** Deploys a tree file, as a stack of that name, to a new local cloud in memory. */
export async function simulate(file: string, service: Service | undefined, stack: string): Promise<LocalCloud> {
  const cloud = LocalCloud.open({ place: { region: service?.region } });
  const project = service?.name ?? path.basename(path.dirname(path.resolve(file)));
  await pulumi.runtime.setMocks(mocksFor(cloud), project, stack);
  // Without an engine, Pulumi writes progress to stdout, which is for results.
  const { log } = console;
  console.log = console.error;
  try {
    await new Promise<void>((resolve, reject) => {
      // Pulumi reports a failed resource by rejecting its outputs, which nothing here awaits.
      process.on("unhandledRejection", reject).once("beforeExit", () => resolve());
      new Ai("ai", { file });
    });
  } catch (error) {
    throw pulumi.RunError.isInstance(error) || error instanceof CloudError ? new Failure(error.message) : error;
  } finally {
    console.log = log;
  }
  return cloud;
}
