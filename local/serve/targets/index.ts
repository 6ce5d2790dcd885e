import { NotSimulated } from "../errors";
import type { GatewayTool, TargetKind, TargetSite } from "./kind";
import { lambdaTools } from "./lambda";

/** By their key in `targetConfiguration.mcp`. Each kind's libraries load when it is first used. */
const KINDS: Record<string, () => Promise<TargetKind<never>>> = {
  lambda: async () => lambdaTools,
  openApiSchema: async () => (await import("./openapi/index.js")).openApiTools,
  smithyModel: async () => (await import("./smithy/index.js")).smithyTools,
  mcpServer: async () => (await import("./mcp-server.js")).mcpServerTools,
  apiGateway: async () => (await import("./api-gateway/index.js")).apiGatewayTools,
};

export async function toolsOfTarget(site: TargetSite): Promise<GatewayTool[]> {
  const [name = "HTTP", configuration] =
    Object.entries(site.target.targetConfiguration.mcp ?? {}).find(([, value]) => value) ?? [];
  const kind = await KINDS[name]?.();
  if (!kind) throw new NotSimulated(`The local cloud does not serve ${name} targets.`);
  return kind(configuration as never, site);
}
