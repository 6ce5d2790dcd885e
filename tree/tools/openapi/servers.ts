import { Deferred, type Later, whenKnown } from "../../later";
import type { Site } from "../../site";
import { isPublicHttps, readEndpoint } from "../endpoint";
import type { Node } from "./node";
import type { Operation } from "./operations";

interface Server {
  url: unknown;
  site: Site;
}

/** Paths are appended to a server's URL, so it must not end in a slash. */
export function readServerUrl(url: Later<string>, site: Site): Later<string> {
  return whenKnown(
    site.whenKnown(url, (known, at) => readEndpoint(known, at, "warn")),
    (known) => known.replace(/\/$/, ""),
  );
}

/** The URL that the spec gives for each operation. Nothing if one has none. */
export function serversOf(operations: readonly Operation[], spec: Node, toolSite: Site): Later<string>[] | undefined {
  const urls = new Map<unknown, Later<string> | undefined>();
  const found = operations.map(({ node, pathItem }) => {
    const holder = [node, pathItem].find((own) => own.at("servers").items().length > 0) ?? spec;
    if (!urls.has(holder.value)) urls.set(holder.value, bestOf(listedIn(holder)));
    return urls.get(holder.value);
  });
  if (found.every((url) => url !== undefined)) return found;
  return toolSite.error("needs serverUrl, because its spec gives no server with a full URL.");
}

function listedIn(holder: Node): Server[] {
  const { host, basePath = "", schemes = ["https"] } = holder.fields;
  if (typeof host === "string") {
    return [schemes]
      .flat()
      .map((scheme) => ({ url: `${String(scheme)}://${host}${String(basePath)}`, site: holder.site.at("host") }));
  }
  return holder
    .at("servers")
    .items()
    .map((server) => {
      const { value: url, site } = server.at("url");
      const fill = (placeholder: string, name: string): string =>
        String(server.at("variables").at(name).at("default").asWritten() ?? placeholder);
      return { url: typeof url === "string" ? withoutDoubleSlash(url.replace(/\{([^{}]+)\}/g, fill)) : url, site };
    });
}

/** API Gateway exports `https://host/{basePath}` with a default of `/prod`. */
const withoutDoubleSlash = (url: string): string => url.replace(/(?<!:)\/\//g, "/");

function bestOf(servers: Server[]): Later<string> | undefined {
  const full = servers.filter(
    ({ url }) => url instanceof Deferred || (typeof url === "string" && /^https?:\/\/[^{}]+$/i.test(url)),
  );
  const best = full.find(({ url }) => typeof url !== "string" || isPublicHttps(url)) ?? full[0];
  return best && readServerUrl(best.url as Later<string>, best.site);
}
