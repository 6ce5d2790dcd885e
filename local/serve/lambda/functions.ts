import { createHash } from "node:crypto";
import fs from "node:fs";
import { TYPES } from "../../resources/types";
import type { Store, StoredResource } from "../../store";
import { NotSimulated } from "../errors";
import type { Plane } from "../plane";
import { environmentOf } from "../processes/environment";
import { RevisionCache } from "../revision-cache";
import { readObject } from "../s3";
import { besideAwsSdk } from "./aws-sdk";
import { Pool } from "./pool";
import { commandFor } from "./runtimes";
import { type Invocation, Worker } from "./worker";

type LambdaFunction = StoredResource<{
  name: string;
  role: string;
  runtime?: string;
  handler?: string;
  timeout?: number;
  memorySize?: number;
  environment?: { variables?: Record<string, string> };
  code?: { file: string };
  s3Bucket?: string;
  s3Key?: string;
}>;

interface Deployment {
  version: string;
  folder: string;
  pool: Pool;
}

/** Stands in for Lambda's Invoke. A function stays warm for as long as its code and settings stay the same. */
export class Functions {
  private readonly deployments = new Map<string, Deployment>();
  private readonly versions = new RevisionCache<string>();

  /** Resolves to the JSON that the handler returned. */
  async invoke(
    plane: Plane,
    arn: string,
    event: unknown,
    clientContext?: Invocation["clientContext"],
  ): Promise<string> {
    const unqualifiedArn = arn.split(":", 7).join(":");
    return this.poolOf(plane, unqualifiedArn).invoke({ event, clientContext, invokedFunctionArn: arn });
  }

  private poolOf(plane: Plane, arn: string): Pool {
    const { store } = plane;
    const [lambda]: LambdaFunction[] = store.where(TYPES.function, "arn", arn);
    if (!lambda) throw new NotSimulated(`${arn} is not in the local cloud, which runs only this stack's functions.`);
    const version = this.versions.get(store, arn, () => versionOf(store, lambda));
    const current = this.deployments.get(arn);
    if (current?.version === version) return current.pool;

    const { folder, taskRoot } = besideAwsSdk(plane.sandbox.unpack(codeOf(store, lambda)));
    const pool = new Pool(workerStarter(plane, lambda, taskRoot));
    this.deployments.set(arn, { version, folder, pool });
    // Whatever cannot be removed now goes with the sandbox.
    current?.pool.retire(() => fs.rm(current.folder, { recursive: true, force: true }, () => {}));
    return pool;
  }
}

function codeOf(store: Store, { name, state }: LambdaFunction): Buffer {
  if (state.code?.file) return fs.readFileSync(state.code.file);
  if (state.s3Bucket) return readObject(store, `s3://${state.s3Bucket}/${state.s3Key}`);
  throw new NotSimulated(`The local cloud cannot run "${name}": its code is not a zip file.`);
}

function versionOf(store: Store, lambda: LambdaFunction): string {
  const { role, runtime, handler, timeout, memorySize, environment } = lambda.state;
  const settings = JSON.stringify([role, runtime, handler, timeout, memorySize, environment]);
  return createHash("sha256").update(settings).update(codeOf(store, lambda)).digest("hex");
}

function workerStarter(plane: Plane, { name: source, state }: LambdaFunction, cwd: string): () => Promise<Worker> {
  const { name, role, runtime = "provided", handler, timeout = 3, memorySize = 128, environment } = state;
  const { sandbox } = plane;
  const env = {
    ...environmentOf(plane, role, environment?.variables),
    _HANDLER: handler,
    LAMBDA_TASK_ROOT: cwd,
    AWS_EXECUTION_ENV: `AWS_Lambda_${runtime}`,
    AWS_LAMBDA_FUNCTION_NAME: name,
    AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: String(memorySize),
    AWS_LAMBDA_LOG_GROUP_NAME: `/aws/lambda/${name}`,
    AWS_LAMBDA_LOG_STREAM_NAME: "local",
  };
  return async () => new Worker(sandbox.start({ ...(await commandFor(runtime)), source, cwd, env }), timeout);
}
