import { TENANT_VENDORS } from "./definition/credentials";
import type { CredentialProvider } from "./generated/types";
import type { Later } from "./later";
import type { Reading, Tags } from "./reading";
import type { Site } from "./site";

type OAuthClient = Omit<CredentialProvider, "apiKey" | "tags">;

/** An entry of `credentials`. */
export type CredentialSpec = { key: string; tags?: Tags } & (
  | { type: "API_KEY"; apiKey: Later<string> }
  | ({ type: "OAUTH"; vendor: string; clientId: Later<string>; clientSecret: Later<string> } & Omit<
      OAuthClient,
      "vendor"
    >)
);

const ENDPOINTS = ["issuer", "authorizationEndpoint", "tokenEndpoint"] as const;
const VENDOR_KEYS = ["discoveryUrl", "tenantId", ...ENDPOINTS] as const;

export function readCredential(
  written: CredentialProvider,
  key: string,
  site: Site,
  reading: Reading,
): CredentialSpec | undefined {
  const { apiKey, tags: ownTags, ...client } = written;
  const tags = reading.tagsOf(ownTags, site);
  if (apiKey !== undefined) {
    const others = Object.keys(client).join(", ");
    if (others) return site.error(`has apiKey and also ${others}, which belong to an OAuth2 client. Make two entries.`);
    return { key, tags, type: "API_KEY", apiKey: site.at("apiKey").whenKnown(apiKey, trimmed) };
  }
  const { clientId, clientSecret, vendor = "Custom" } = client;
  if (!clientId || !clientSecret) return site.error("needs apiKey, or both clientId and clientSecret.");
  checkVendorKeys(vendor, client, site);
  const secret = site.at("clientSecret").whenKnown(clientSecret, trimmed);
  return { ...client, key, tags, type: "OAUTH", vendor, clientId, clientSecret: secret };
}

/** A secret that was read from a file, or written as a YAML block, ends in a line break that no header can carry. */
function trimmed(secret: string, site: Site): string {
  const line = secret.trim();
  if (!/^[^\r\n]+$/.test(line)) site.error("must be one line of text.");
  return line;
}

function checkVendorKeys(vendor: string, client: OAuthClient, site: Site): void {
  const isCustom = vendor === "Custom";
  const needsEndpoints = isCustom ? !client.discoveryUrl : TENANT_VENDORS.includes(vendor);
  const taken: string[] = [
    ...(isCustom ? ["discoveryUrl"] : []),
    ...(vendor === "Microsoft" ? ["tenantId"] : []),
    ...(needsEndpoints ? ENDPOINTS : []),
  ];
  const chosen = isCustom && client.discoveryUrl ? "discoveryUrl" : `the vendor ${vendor}`;
  for (const key of VENDOR_KEYS.filter((key) => client[key] && !taken.includes(key))) {
    site.at(key).error(`does not go with ${chosen}. Remove one of the two.`);
  }
  if (needsEndpoints && !ENDPOINTS.every((key) => client[key])) {
    site.error(`needs ${isCustom ? "a vendor, a discoveryUrl, or " : ""}all of ${ENDPOINTS.join(", ")}.`);
  }
}
