import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";

/** What Pulumi's own server awaits before it answers. The SDK's declarations leave it out. */
const { waitForRPCs } = pulumi.runtime as unknown as { waitForRPCs: () => Promise<void> };

const handlers = new AsyncLocalStorage<(error: unknown) => void>();

const log = (error: unknown): void => void pulumi.log.error(error instanceof Error ? error.message : String(error));

/**
 * A fault in an Output's value or in a user's code shows only after the constructor has returned, as a rejection that
 * nothing handles. Pulumi's server and its launcher would each print it, with a stack trace.
 */
export function takeOverRejections(): void {
  process.removeAllListeners("unhandledRejection");
  process.on("unhandledRejection", (error) => (handlers.getStore() ?? log)(error));
}

/** Creates a component and waits for its children. It fails with the first error that any of them meets. */
export async function untilRegistered<T>(create: () => T): Promise<T> {
  let handle = log;
  const failure = new Promise<never>((_, reject) => (handle = reject));
  const register = async (): Promise<T> => {
    const component = create();
    await waitForRPCs();
    // Node reports an unhandled rejection only after the pending promises have run.
    await setImmediate();
    return component;
  };
  const component = await Promise.race([failure, handlers.run((error) => handle(error), register)]);
  handle = log;
  return component;
}
