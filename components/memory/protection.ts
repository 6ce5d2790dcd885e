import * as pulumi from "@pulumi/pulumi";
import type { NewMemory } from "../../tree/memory";
import type { Owner } from "../context";
import { peek } from "../inputs";

/**
 * The options for a memory or a strategy. A program cannot tell what was removed from it, and Pulumi's refusal advises
 * `state unprotect`. So each has a protected marker, which is nothing in AWS, and whose name that refusal quotes.
 * It is replaced with `fixed`, the settings that AWS cannot change.
 */
export function guard(
  owner: Owner,
  name: string,
  spec: NewMemory,
  fixed: pulumi.Input<unknown>,
): Pick<pulumi.CustomResourceOptions, "protect" | "deleteBeforeReplace"> {
  // `false` would lift a protection that the whole component was given.
  const protect = spec.deletionProtection || undefined;
  const advice = `${name} holds data. To delete or replace it, first deploy it with deletionProtection false`;
  new pulumi.ComponentResource(
    "agentcore:index:Guard",
    advice,
    {},
    { parent: owner.parent, protect, replacementTrigger: [fixed] },
  );
  // A replacement keeps its name.
  return { protect, deleteBeforeReplace: true };
}

/** Says in a preview how to keep the data of a memory that this one would take the place of. */
export async function explainNewMemory(memory: pulumi.CustomResource, key: string): Promise<void> {
  if (!pulumi.runtime.isDryRun() || (await peek(memory.id).catch(() => undefined))) return;
  await pulumi.log.info(
    `The memory "${key}" would be new and empty. If it takes the place of one that was renamed, ` +
      "Pulumi refuses to delete the old one. To keep its data, undo the change; an agent's own memory " +
      "can stay as memory.<old agent key>-memory. To give its data up, first deploy it with deletionProtection: false.",
    memory,
  );
}
