import type { Tool } from "../generated/types";
import type { Later } from "../later";
import type { Site } from "../site";
import type { CredentialsSpec } from "./credentials";
import { readEndpoint } from "./endpoint";
import type { TargetTraits } from "./target";
import { type ToolDefinition, readToolSchema } from "./tool-schema";

export interface McpTarget extends TargetTraits {
  kind: "mcp";
  url: Later<string>;
  listingMode: NonNullable<Tool["listingMode"]>;
  tools?: ToolDefinition[];
}

export function readMcpTarget(written: Tool & Required<Pick<Tool, "mcp">>, site: Site): McpTarget | undefined {
  const { mcp, mcpToolSchema, listingMode = "DEFAULT" } = written;
  const url = site.at("mcp").whenKnown(mcp, readServerUrl);
  if (mcpToolSchema === undefined) return { kind: "mcp", url, listingMode };
  const tools = readToolSchema(mcpToolSchema, site.at("mcpToolSchema"));
  return tools && { kind: "mcp", url, listingMode, tools };
}

function readServerUrl(text: string, site: Site): string {
  // A runtime's URL holds its ARN as one path segment, which people paste in as it is.
  const encoded = text.replace(/(?<=\/runtimes\/)arn:[^/]+\/[^/]+/, encodeURIComponent);
  return readEndpoint(encoded, site, "error");
}

/** AWS cannot list a server's tools before a user has consented, and takes a given list in that case only. */
export function checkToolListing(target: McpTarget, credentials: CredentialsSpec, site: Site): void {
  if (credentials.type !== "OAUTH" || credentials.grantType !== "AUTHORIZATION_CODE") {
    if (target.tools) {
      site.at("mcpToolSchema").error("is only for the AUTHORIZATION_CODE grant. Remove it: AWS asks the server.");
    }
  } else if (target.listingMode === "DYNAMIC") {
    site.at("listingMode").error("DYNAMIC does not work with the AUTHORIZATION_CODE grant. Remove it.");
  } else if (!target.tools) {
    site.error(
      "needs mcpToolSchema with the AUTHORIZATION_CODE grant, or the target waits for a consent and can be neither " +
        "updated nor deleted. Save the server's tools/list result and name that file.",
    );
  }
}
