import { partitionOf } from "../../../resources/arns";
import { regionOf } from "../../gateway/resources";
import { requireStandIn } from "../../outbound/endpoints";
import { httpTool } from "../http/tool";
import type { TargetKind } from "../kind";
import { type Endpoint, endpointsOf } from "../openapi/document";
import { operationOf } from "../openapi/operations";
import { exportApi } from "./export";

interface Filter {
  filterPath: string;
  methods: string[];
}

interface Stage {
  restApiId: string;
  stage: string;
  apiGatewayToolConfiguration: {
    toolFilters: Filter[];
    toolOverrides?: { path: string; method: string; name: string; description?: string }[];
  };
}

const DEFAULTS = { signingService: "execute-api", apiKeyName: "x-api-key" };

export const apiGatewayTools: TargetKind<Stage> = async ({ restApiId, stage, apiGatewayToolConfiguration }, site) => {
  const { toolFilters, toolOverrides = [] } = apiGatewayToolConfiguration;
  const document = await exportApi(site.plane.store, restApiId);
  const region = regionOf(site.gateway);
  const url = `https://${restApiId}.execute-api.${region}.${partitionOf(region).dnsSuffix}/${stage}`;

  // AWS makes no tools of proxy resources.
  const endpoints = endpointsOf(document).filter(({ path }) => !path.includes("+}"));
  return endpoints
    .filter((endpoint) => toolFilters.some((filter) => selects(filter, endpoint)))
    .map((endpoint) => {
      const { method, path } = endpoint;
      const override = toolOverrides.find((each) => each.path === path && each.method === method);
      const { name: operationId = endpoint.operationId, description = endpoint.description } = override ?? {};
      if (!operationId) throw new Error(`${method} ${path} has no operationId. Name it in a tool override.`);
      const operation = operationOf(document, { ...endpoint, operationId, description, servers: [{ url }] });
      const { definition, call } = httpTool(operation, site, DEFAULTS);
      return {
        definition,
        call(args, exchange) {
          requireStandIn(new URL(url), "it does not run the integrations of a REST API");
          return call(args, exchange);
        },
      };
    });
};

function selects({ filterPath, methods }: Filter, { method, path }: Endpoint): boolean {
  const isMatch = filterPath.endsWith("*") ? path.startsWith(filterPath.slice(0, -1)) : path === filterPath;
  return isMatch && methods.includes(method);
}
