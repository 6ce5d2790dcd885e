import type { Context, Owner } from "../context";
import { underscored } from "../names";

export const agentOwner = (key: string, context: Context): Owner => context.root.entry("agent", key);

export const runtimeNameOf = (agent: Owner): string => agent.physicalName(underscored(48));
