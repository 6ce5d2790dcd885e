import * as settings from "@pulumi/pulumi/runtime/settings";

/** What Pulumi's own servers await before they answer. The SDK's declarations leave it out. */
const { waitForRPCs } = settings as unknown as { waitForRPCs: () => Promise<void> };

/** Runs code that creates resources, and waits until they and all their children are registered. */
export async function untilRegistered<Result>(create: () => Result | Promise<Result>): Promise<Result> {
  const result = await create();
  await waitForRPCs();
  return result;
}
