import type { Tool } from "../../generated/types";
import { type Later, holdsDeferred } from "../../later";
import type { Site } from "../../site";
import { type ApiDocument, MAX_DOCUMENT_BYTES, sizeOf } from "../api-document";
import { MAX_TOOLS, type TargetTraits } from "../target";
import { type Bundled, bundle } from "./bundle";
import { knownTools } from "./known-tools";
import { type Json, Node, pick } from "./node";
import { type Operation, checkNames, listOperations, pickOperations } from "./operations";
import { fitOperation } from "./restrictions";
import { checkRecursion, checkUnions } from "./schema-checks";
import { Schemas } from "./schemas";
import { readSecurity } from "./security";
import { readServerUrl, serversOf } from "./servers";
import { readSource } from "./source";
import { upgradeOperation } from "./swagger";

export interface OpenApiTarget extends TargetTraits {
  kind: "openapi";
  document: ApiDocument;
}

export function readOpenApiTarget(written: Tool, site: Site): OpenApiTarget | undefined {
  const spec = readSource(written.openapi, site.at("openapi"));
  if (spec instanceof Node) return readSpec(spec, written, site);
  for (const key of (["serverUrl", "operations"] as const).filter((key) => spec && written[key])) {
    site
      .at(key)
      .error("cannot change a spec in S3, which AWS reads as it is. Give the spec as a file, or remove this.");
  }
  return spec && { kind: "openapi", document: spec };
}

function readSpec(spec: Node, written: Tool, site: Site): OpenApiTarget | undefined {
  const version = versionOf(spec);
  const operations = version && operationsOf(spec, written, site);
  if (!operations) return undefined;
  const serverUrl = written.serverUrl && readServerUrl(written.serverUrl, site.at("serverUrl"));
  const urls = serverUrl ? [serverUrl] : (serversOf(operations, spec, site) ?? []);
  const [url] = urls;

  const isSwagger = version === "2.0";
  const converter = new Schemas(version.startsWith("3.1"));
  const bundled = operations.map((operation) => bundle(operation, converter, isSwagger));
  const converted = converter.finish(spec.site);
  if (!converted) return undefined;
  for (const operation of bundled) {
    operation.body = fitOperation(isSwagger ? { ...operation, body: upgradeOperation(operation, spec) } : operation);
  }
  checkUnions(bundled, converted.usages);
  checkRecursion(bundled);
  warnOfLeftOut(bundled, spec);
  if (!url) return undefined;

  const { schemas } = converted;
  const content = {
    openapi: isSwagger ? "3.0.4" : version,
    info: infoOf(spec),
    servers: [{ url }],
    paths: pathsOf(bundled, urls),
    components: Object.keys(schemas).length > 0 ? { schemas } : undefined,
  };
  if (sizeOf(content) > MAX_DOCUMENT_BYTES) {
    return spec.site.error("is larger than the 10 MB that AWS takes. Pick fewer operations with operations.");
  }
  const tools = knownTools(
    bundled.map(({ body }) => body),
    schemas,
  );
  return { kind: "openapi", document: { content }, url, tools, ...readSecurity(operations, spec) };
}

/** The version in full: AWS wants `3.0.0` where people write `3.0`. */
function versionOf(spec: Node): string | undefined {
  if (/^2(\.0)?$/.test(String(spec.fields.swagger))) {
    if (!holdsDeferred(spec.value)) return "2.0";
    return spec.site.error("is Swagger 2, which cannot hold Outputs. Give the address as serverUrl.");
  }
  if (!spec.fields.openapi)
    return spec.site.error("is not an OpenAPI spec: it has neither openapi nor swagger at its top.");
  const match = /^3(?:\.([01])(?:\.(\d+))?)?$/.exec(String(spec.at("openapi").asWritten()));
  if (match) return `3.${match[1] ?? 0}.${match[2] ?? 0}`;
  return spec.site.at("openapi").error("must be 3.0.x or 3.1.x, the versions that AWS takes.");
}

function operationsOf(spec: Node, { operations: patterns }: Tool, site: Site): Operation[] | undefined {
  const before = site.report.errors;
  const all = listOperations(spec);
  const picked = patterns && all.length > 0 ? pickOperations(all, patterns, site.at("operations")) : all;
  if (picked.length > MAX_TOOLS) {
    return site.error(`has ${picked.length} tools; AWS takes ${MAX_TOOLS} in a target. Pick fewer with operations.`);
  }
  checkNames(picked);
  if (picked.length > 0) return picked;
  if (site.report.errors > before) return undefined;
  if (all.length > 0) return site.at("operations").error("leaves out every operation. Pick at least one.");
  return spec.site.at("paths").error("has no operations, so there would be no tools. Add one.");
}

function infoOf(spec: Node): Json {
  const info = spec.at("info");
  const [title = "API", version = "1"] = [info.at("title").asWritten(), info.at("version").asWritten()];
  return { title, version, ...pick(info.fields, ["description"]) };
}

/** `urls` has each operation's server, or one for all. The first is the spec's. */
function pathsOf(operations: readonly Bundled[], urls: readonly Later<string>[]): Json {
  const paths = new Map<string, Json>();
  operations.forEach(({ path, method, body, node }, index) => {
    const url = urls[index] === urls[0] ? undefined : urls[index];
    if (url)
      node.site.warn("has a server of its own, which AWS may not follow. Make it a tool of its own, with operations.");
    paths.set(path, { ...paths.get(path), [method]: url ? { ...body, servers: [{ url }] } : body });
  });
  return Object.fromEntries(paths);
}

function warnOfLeftOut(operations: readonly Bundled[], spec: Node): void {
  const features = new Set(operations.flatMap(({ leftOut }) => [...leftOut]));
  if (spec.at("webhooks").entries().length > 0) features.add("webhooks");
  if (features.size > 0) {
    spec.site.warn(`AWS does not take ${[...features].join(" or ")}, so they are left out. Requests are not affected.`);
  }
}
