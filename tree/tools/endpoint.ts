import type { Site } from "../site";

/** An address that AWS itself hosts, and that takes requests signed with SigV4. */
export interface AwsEndpoint {
  service: string;
  region: string;
  /** The first label of the host name: an API's or a gateway's id. */
  id?: string;
  path: string[];
}

const AWS_HOST =
  /^(?:([a-z0-9-]+)\.)?(execute-api|lambda-url|(?:gateway\.)?bedrock-agentcore)\.([a-z0-9-]+)\.(?:amazonaws\.com(?:\.cn)?|on\.aws)$/;

export function awsEndpointOf(url: string): AwsEndpoint | undefined {
  const parsed = URL.parse(url);
  const [, id, label, region] = AWS_HOST.exec(parsed?.hostname ?? "") ?? [];
  if (!parsed || !label || !region) return undefined;
  const service = label.replace(/^gateway\.|-url$/, "");
  return { service, region, id, path: parsed.pathname.split("/").filter(Boolean) };
}

// `URL` has rewritten every other spelling of an IP address into these forms.
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const PRIVATE = /^((0|10)(\.\d+){3}|(192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|\[(f[cd]..|fe[89ab].):.*)$/;

export function isPublicHttps(url: string): boolean {
  const parsed = URL.parse(url);
  return parsed?.protocol === "https:" && !LOOPBACK.test(parsed.hostname) && !PRIVATE.test(parsed.hostname);
}

/** Checks an address that a gateway calls, and returns it URL-encoded. No message quotes it: it may hold a token. */
export function readEndpoint(text: string, site: Site, plainHttp: "warn" | "error"): string {
  const url = /^\s*https?:\/\/[^{}]+$/i.test(text) ? URL.parse(text) : null;
  if (!url) {
    site.error("must be a full URL that starts with https://, with no {placeholder}.");
    return text;
  }
  if (url.username || url.password) {
    site.error("holds a user name or password, which AWS would show in plain text. Move it to credentials.");
  } else if (LOOPBACK.test(url.hostname)) {
    site.warn("is on this machine, which only the local cloud can reach. Use a public https:// URL to deploy to AWS.");
  } else if (PRIVATE.test(url.hostname)) {
    site.error("is a private address, which AWS does not call. Use a public https:// URL.");
  } else if (url.protocol === "http:") {
    site[plainHttp]("is not encrypted, so calls and credentials could be read on the way. Use https://.");
  }
  return url.href;
}
