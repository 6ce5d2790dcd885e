import type { GatewaySpec } from "../gateways";
import { quote } from "../suggest";

const FIRST_VERSION_WITH_CONSENT = "2025-11-25";

/** Checks what a tool asks of the gateway that serves it. */
export function checkToolsFit({ key, tools, authorizer, protocol }: GatewaySpec): void {
  const gateway = key ? `the gateway ${quote(key)}` : "the gateway";
  const canAskUser =
    authorizer.type === "CUSTOM_JWT" &&
    protocol.supportedVersions.some((version) => typeof version !== "string" || version >= FIRST_VERSION_WITH_CONSENT);
  for (const { site, target, credentials } of tools) {
    if (credentials.type === "OAUTH" && credentials.grantType === "AUTHORIZATION_CODE" && !canAskUser) {
      site
        .at("credentials", "grantType")
        .warn(
          `acts for a user, and AWS is reported to refuse that unless ${gateway} has a CUSTOM_JWT authorizer and ` +
            `MCP ${FIRST_VERSION_WITH_CONSENT}. Serve the tool from such a gateway.`,
        );
    }
    if ("listingMode" in target && target.listingMode === "DYNAMIC" && protocol.searchType) {
      site
        .at("listingMode")
        .error(`DYNAMIC does not work with the semantic search of ${gateway}. Remove one of the two.`);
    }
  }
}
