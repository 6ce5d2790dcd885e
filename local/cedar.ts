import type * as Cedar from "@cedar-policy/cedar-wasm/nodejs";

/** Cedar's library, loaded on first use. It is asked for each time, because one that has crashed gets replaced. */
// eslint-disable-next-line @typescript-eslint/no-require-imports -- It is slow to load.
export const cedar = (): typeof Cedar => require("@cedar-policy/cedar-wasm/nodejs") as typeof Cedar;

/** The ids of the actions, or groups of them, in a policy's scope. Nothing if it applies to all. */
export function actionsOf({ action }: Cedar.PolicyJson): string[] | undefined {
  const entities = "entities" in action ? action.entities : "entity" in action ? [action.entity] : undefined;
  return entities?.map((entity) => (entity as Cedar.TypeAndId).id);
}

/** The groups that a tool's action is in. */
export const groupsOf = (tool: string): string[] => [tool.split("___")[0] as string, "CallTool", "Mcp"];
