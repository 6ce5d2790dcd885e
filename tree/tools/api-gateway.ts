import type { ApiGatewayFilter, ApiGatewayOverride, ApiGatewayStage } from "../generated/types";
import type { Site } from "../site";
import { quote } from "../suggest";
import type { TargetTraits } from "./target";

export interface ApiGatewayTarget extends TargetTraits, ApiGatewayStage {
  kind: "apiGateway";
}

export function readApiGatewayTarget(written: ApiGatewayStage, site: Site): ApiGatewayTarget {
  written.filters.forEach(({ path }, index) => {
    if (/\*/.test(path.replace(/\/\*$/, ""))) {
      site.at("filters", index, "path").error("can have * only as its last segment, as in /pets/*.");
    }
  });
  checkOverrides(written.overrides ?? [], written.filters, site.at("overrides"));
  return { ...written, kind: "apiGateway", keyPlacement: { location: "HEADER", parameterName: "x-api-key" } };
}

function passes({ path, method }: ApiGatewayOverride, filter: ApiGatewayFilter): boolean {
  const isWithin = filter.path.endsWith("/*") ? `${path}/`.startsWith(filter.path.slice(0, -1)) : path === filter.path;
  return isWithin && filter.methods.includes(method);
}

function checkOverrides(overrides: ApiGatewayOverride[], filters: ApiGatewayFilter[], site: Site): void {
  const seen = new Set<string>();
  overrides.forEach((override, index) => {
    const route = `${override.method} ${override.path}`;
    if (override.path.includes("*")) site.at(index, "path").error("must be one resource's exact path, without *.");
    else if (!filters.some((filter) => passes(override, filter))) {
      site.at(index).error(`no filter lets ${route} through. Add it to filters, or remove the override.`);
    }
    for (const claim of [route, `the name ${quote(override.name)}`]) {
      if (seen.has(claim)) site.at(index).error(`an earlier override has ${claim} too. Change or remove one.`);
      seen.add(claim);
    }
  });
}
