import { NotSimulated } from "../errors";
import type { GatewayTool, TargetKind, TargetSite } from "./kind";
import { lambdaTools } from "./lambda";

/** By their key in `targetConfiguration.mcp`. */
const KINDS: Record<string, TargetKind<never>> = {
  lambda: lambdaTools,
};

export function toolsOfTarget(site: TargetSite): Promise<GatewayTool[]> {
  const [name = "HTTP", configuration] =
    Object.entries(site.target.targetConfiguration.mcp ?? {}).find(([, value]) => value) ?? [];
  const kind = KINDS[name];
  if (!kind) throw new NotSimulated(`The local cloud does not serve ${name} targets.`);
  return kind(configuration as never, site);
}
