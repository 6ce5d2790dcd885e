import { type FunctionLink, readFunctionLink } from "../functions";
import type { Tool } from "../generated/types";
import type { Reading } from "../reading";
import type { Site } from "../site";
import type { TargetTraits } from "./target";
import { type ToolDefinition, readToolSchema } from "./tool-schema";

export interface LambdaTarget extends TargetTraits {
  kind: "lambda";
  function: FunctionLink;
  tools: ToolDefinition[];
}

export function readLambdaTarget(
  written: NonNullable<Tool["function"]>,
  toolSchema: unknown,
  site: Site,
  reading: Reading,
): LambdaTarget | undefined {
  const link = readFunctionLink(written, site.at("function"), reading);
  if (toolSchema === undefined) return site.error("needs toolSchema, to describe the tools that its function answers.");
  const tools = readToolSchema(toolSchema, site.at("toolSchema"));
  return link && tools && { kind: "lambda", function: link, tools };
}
