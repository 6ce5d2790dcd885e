import { messageOf } from "../errors";
import type { Plane } from "../plane";
import { RevisionCache } from "../revision-cache";
import { toolsOfTarget } from "../targets";
import type { GatewayTool } from "../targets/kind";
import { type Gateway, keyOf, type Target, targetsOf } from "./resources";
import { searchTool } from "./search";

/** A gateway's tools by their full names, in the order of listing. */
export type Catalogue = ReadonlyMap<string, GatewayTool>;

const catalogues = new RevisionCache<Promise<Catalogue>>();

export function catalogueOf(plane: Plane, gateway: Gateway): Promise<Catalogue> {
  return catalogues.get(plane.store, gateway.id, async () => {
    // Targets are created in parallel, so the store's order differs from run to run.
    const targets = targetsOf(plane.store, gateway).sort((a, b) => a.name.localeCompare(b.name, "en"));
    const tools = (await Promise.all(targets.map((target) => prefixedTools(plane, gateway, target)))).flat();
    if (gateway.state.protocolConfiguration?.mcp?.searchType === "SEMANTIC") tools.unshift(searchTool);
    return new Map(tools.map((tool) => [tool.definition.name, tool]));
  });
}

async function prefixedTools(plane: Plane, gateway: Gateway, target: Target): Promise<GatewayTool[]> {
  try {
    return (await toolsOfTarget({ plane, gateway, target })).map(({ definition, call }) => ({
      definition: { ...definition, name: `${target.name}___${definition.name}` },
      call,
    }));
  } catch (error) {
    const message = `Gateway "${keyOf(gateway)}" lacks the tools of target "${target.name}": ${messageOf(error)}`;
    plane.emit({ type: "warning", message });
    return [];
  }
}
