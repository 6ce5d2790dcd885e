import { messageOf } from "../errors";
import type { Plane } from "../plane";
import { RevisionCache } from "../revision-cache";
import { toolsOfTarget } from "../targets";
import type { GatewayTool, TargetSite } from "../targets/kind";
import { isShown } from "./call";
import { type Gateway, keyOf, targetsOf } from "./resources";
import { searchTool } from "./search";

/** A gateway's tools by their full names, in the order of listing. */
export type Catalogue = ReadonlyMap<string, GatewayTool>;

interface Listing {
  catalogue?: Promise<Catalogue>;
  /** By target name, the tools that stay as they are until the store changes. */
  settled: Map<string, GatewayTool[]>;
  failures: Map<string, unknown>;
}

const listings = new RevisionCache<Listing>();

function listingOf(plane: Plane, gateway: Gateway): Listing {
  return listings.get(plane.store, gateway.id, () => ({ settled: new Map(), failures: new Map() }));
}

/** With `refresh`, dynamic targets and those that failed are asked again. Other requests do not wait for that. */
export async function catalogueOf(plane: Plane, gateway: Gateway, refresh = false): Promise<Catalogue> {
  const listing = listingOf(plane, gateway);
  if (refresh && listing.catalogue) listing.catalogue = Promise.resolve(await gather(plane, gateway, listing));
  return (listing.catalogue ??= gather(plane, gateway, listing));
}

/** Why a tool's target has no tools, if the caller may be told. */
export function whyMissing(plane: Plane, gateway: Gateway, toolName: string): string | undefined {
  const [target = ""] = toolName.split("___");
  const error = listingOf(plane, gateway).failures.get(target);
  return error && isShown(gateway, error) ? messageOf(error) : undefined;
}

async function gather(plane: Plane, gateway: Gateway, listing: Listing): Promise<Catalogue> {
  // Targets are created in parallel, so the store's order differs from run to run.
  const targets = targetsOf(plane.store, gateway).sort((a, b) => a.name.localeCompare(b.name, "en"));
  const tools = (await Promise.all(targets.map((target) => prefixedTools({ plane, gateway, target }, listing)))).flat();
  if (gateway.state.protocolConfiguration?.mcp?.searchType === "SEMANTIC") tools.unshift(searchTool);
  return new Map(tools.map((tool) => [tool.definition.name, tool]));
}

async function prefixedTools(site: TargetSite, { settled, failures }: Listing): Promise<GatewayTool[]> {
  const { name, targetConfiguration } = site.target;
  const known = settled.get(name);
  if (known) return known;
  try {
    const tools = (await toolsOfTarget(site)).map(({ definition, call }) => ({
      definition: { ...definition, name: `${name}___${definition.name}` },
      call,
    }));
    failures.delete(name);
    if (targetConfiguration.mcp?.mcpServer?.listingMode !== "DYNAMIC") settled.set(name, tools);
    return tools;
  } catch (error) {
    failures.set(name, error);
    const message = `Gateway "${keyOf(site.gateway)}" lacks the tools of target "${name}": ${messageOf(error)}`;
    site.plane.emit({ type: "warning", message });
    return [];
  }
}
