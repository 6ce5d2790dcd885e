import type { JwtRules } from "./verdict";

/** The `WWW-Authenticate` header that sends a client to the resource's metadata. */
export function challenge(metadataUrl: string, { allowedScopes }: JwtRules, error?: string): Record<string, string> {
  const fields = Object.entries({ error, resource_metadata: metadataUrl, scope: allowedScopes?.join(" ") })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return { "www-authenticate": `Bearer ${fields.join(", ")}` };
}

/** A resource's metadata, as RFC 9728 defines it. */
export function protectedResource(resource: string, { discoveryUrl, allowedScopes }: JwtRules): object {
  return {
    resource,
    authorization_servers: [discoveryUrl.replace("/.well-known/openid-configuration", "")],
    scopes_supported: allowedScopes,
  };
}
