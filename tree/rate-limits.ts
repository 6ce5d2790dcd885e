import type { AuthorizerSpec } from "./authorizer";
import type { RateLimit } from "./generated/types";
import type { Later } from "./later";
import type { Site } from "./site";
import type { ToolSpec } from "./tools";
import { select } from "./tools/selection";

type Dimensions = Record<string, Later<string>>;

/** The limits that count by the same things, which AWS takes as one resource. */
export interface RateLimitSpec {
  site: Site;
  dimensionKeys: string[];
  entries: { dimensions: Dimensions; requests: [{ rate: Later<number>; period: RateLimit["period"] }] }[];
}

interface Gateway {
  tools: ToolSpec[];
  authorizer: AuthorizerSpec;
}

const EACH = "*";
const MAX_LIMITS = 50;

export function readRateLimits(written: RateLimit[], gateway: Gateway, site: Site): RateLimitSpec[] {
  const limits = new Map<string, RateLimitSpec>();
  const counted = new Map<string, number>();
  written.forEach((limit, index) => {
    const dimensions = readDimensions(limit, gateway, site.at(index));
    if (!dimensions) return;
    if (typeof limit.caller !== "object") {
      const bucket = JSON.stringify(dimensions);
      if (counted.has(bucket)) {
        site
          .at(index)
          .error(`counts what rateLimits[${counted.get(bucket)}] does, and AWS takes one rate. Remove one.`);
      } else counted.set(bucket, index);
    }
    const dimensionKeys = Object.keys(dimensions);
    const spec = limits.get(String(dimensionKeys)) ?? { site, dimensionKeys, entries: [] };
    spec.entries.push({ dimensions, requests: [{ rate: limit.requests, period: limit.period }] });
    limits.set(String(dimensionKeys), spec);
  });
  if (limits.size > MAX_LIMITS) site.error(`count in ${limits.size} ways; AWS takes ${MAX_LIMITS}. Use fewer claims.`);
  return [...limits.values()];
}

function readDimensions(limit: RateLimit, { tools, authorizer }: Gateway, site: Site): Dimensions | undefined {
  const { tool, caller, claim } = limit;
  if (claim !== undefined && (!authorizer.jwt || caller === undefined)) {
    return site.at("claim").error("has an effect only with caller, behind a CUSTOM_JWT authorizer. Remove it.");
  }
  if (tool === undefined && caller === undefined) {
    return site.error('needs tool, caller or both, to say what it counts. For each tool apart, add tool: "*".');
  }
  const ofTool = tool === undefined ? {} : toolDimension(tool, tools, site.at("tool"));
  if (!ofTool || caller === undefined) return ofTool;
  if (authorizer.type === "NONE") {
    return site.at("caller").error("cannot be told apart on a gateway without an authorizer. Remove it, or add one.");
  }
  const key = authorizer.jwt ? `$.context.jwt.${claim ?? "sub"}` : "$.context.iam.principal";
  const value = site.at("caller").whenKnown(caller, (known, at) => {
    if (known === EACH) return known;
    if (tool === EACH) at.error('AWS takes one caller only with a named tool or with none. Remove tool: "*".');
    if (!authorizer.jwt && !known.startsWith("arn:")) at.error('must be "*" or an IAM ARN, behind AWS_IAM.');
    return known;
  });
  return { ...ofTool, [key]: value };
}

function toolDimension(tool: string, tools: ToolSpec[], site: Site): Dimensions | undefined {
  if (tool === EACH) return { toolName: EACH };
  const found = select(tool, tools, site);
  return found && (found.name ? { toolName: found.name } : { targetName: found.target.name });
}
