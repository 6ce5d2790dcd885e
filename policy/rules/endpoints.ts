import { isHttps, matchesAny } from "../patterns";
import type { Rule } from "../rule";
import type { Resource } from "../view/resource";
import { credentialOf, endpointsOf, settingsOf } from "../view/target";
import type { Value } from "../view/value";

const isPlainText = (url: Value): boolean => url.exists() && !isHttps(url.text() ?? "");

export const oauthReturnUrlHttps: Rule = {
  name: "oauth-return-url-https",
  description: "Users come back from an OAuth consent over HTTPS.",
  fix: "Start the return URL with `https://`.",
  level: "mandatory",
  severity: "high",
  kinds: ["target", "workload identity"],
  check(resource, { each, fail }) {
    const urls =
      settingsOf(resource, "OAUTH")?.at("defaultReturnUrl") ?? resource.inputs.at("allowedResourceOauth2ReturnUrls");
    each(urls.items(), (url) => {
      if (isPlainText(url)) fail("has a return URL that is not HTTPS");
    });
  },
};

/** Where an OAuth provider sends its client secret and its users, or learns where to. */
function authorizationServerOf({ inputs }: Resource): Value[] {
  const vendors = inputs.at("oauth2ProviderConfig", "oauth2ProviderConfigInput");
  const discovery = vendors.at("customOauth2ProviderConfig.oauthDiscovery");
  const servers = [discovery.at("authorizationServerMetadata"), vendors.at("includedOauth2ProviderConfig")];
  return [
    discovery.at("discoveryUrl"),
    ...servers.flatMap((server) => [server.at("authorizationEndpoint"), server.at("tokenEndpoint")]),
  ];
}

export const credentialedEndpointHttps: Rule = {
  name: "credentialed-endpoint-https",
  description: "Credentials travel over HTTPS, to targets and to authorization servers.",
  fix: "Start the endpoint, or each URL under the OpenAPI document's `servers`, with `https://`.",
  level: "mandatory",
  severity: "critical",
  kinds: ["target", "OAuth provider"],
  linked: true,
  check(resource, { stack, each, fail }) {
    if (resource.kind === "target" && !credentialOf(resource)) return;
    each(resource.kind === "target" ? endpointsOf(resource, stack) : authorizationServerOf(resource), (url) => {
      if (isPlainText(url)) fail("sends credentials to a URL that is not HTTPS");
    });
  },
};

export const endpointHostAllowed: Rule = {
  name: "endpoint-host-allowed",
  description: "A target calls listed hosts, if there is a list.",
  fix: "Call a listed host, or add this one to this rule's `allowedHosts`.",
  level: "mandatory",
  severity: "high",
  options: { allowedHosts: "Host names, or globs such as `*.example.com`. Without the option, any host passes." },
  kinds: ["target"],
  linked: true,
  check(target, { stack, options: { allowedHosts }, each, fail }) {
    if (!allowedHosts) return;
    each(endpointsOf(target, stack), (url) => {
      const host = URL.parse(url.text() ?? "")?.hostname ?? "";
      if (!matchesAny(host, allowedHosts, { nocase: true })) fail("calls a host that is not listed");
    });
  },
};
