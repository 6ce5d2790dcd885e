import type { Site } from "../site";
import { quote } from "../suggest";
import { type KnownTool, type ToolSpec, qualifiedName } from "./index";

/** One tool of a gateway, or all the tools of one target. */
export interface Selection {
  target: ToolSpec;
  /** The name that clients know. Absent for the whole target. */
  name?: string;
  /** Absent if only AWS can find the target's tools out. */
  tool?: KnownTool;
}

/** A target's tools one by one or, if they are not known, the target as a whole. */
export function toolsIn(target: ToolSpec): Selection[] {
  return target.tools?.map((tool) => ({ target, name: qualifiedName(target.name, tool.name), tool })) ?? [{ target }];
}

/** Finds what a rule or a limit names: a key of the gateway's tools, or `<key>___<tool name>`. */
export function select(written: string, targets: readonly ToolSpec[], site: Site): Selection | undefined {
  const whole = targets.find(({ key, name }) => written === key || written === name);
  if (whole) return { target: whole };
  for (const target of targets) {
    const prefix = [target.key, target.name].map((it) => qualifiedName(it, "")).find((it) => written.startsWith(it));
    if (!prefix || prefix === written) continue;
    const own = written.slice(prefix.length);
    const tool = target.tools?.find(({ name }) => name === own);
    if (tool || !target.tools) return { target, name: qualifiedName(target.name, own), tool };
  }
  const all = targets.flatMap(toolsIn);
  const meant = all.find(({ tool }) => tool?.name === written)?.name;
  const names = [...targets.map(({ key }) => key), ...all.flatMap(({ name }) => name ?? [])];
  return site.error(`${quote(written)} is not a tool of this gateway. ${site.suggest(meant ?? written, names)}`);
}
