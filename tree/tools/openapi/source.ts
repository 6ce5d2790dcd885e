import { type Later, isRecord } from "../../later";
import type { Site } from "../../site";
import { checkS3Uri, isInS3 } from "../api-document";
import { Node } from "./node";

/** Reads `openapi` in any of its forms. */
export function readSource(written: unknown, site: Site): Node | { s3Uri: Later<string> } | undefined {
  if (isInS3(written)) return { s3Uri: site.whenKnown(written, checkS3Uri) };
  if (isRecord(written)) return Node.ofSpec(written, site);
  if (typeof written !== "string")
    return site.error("must be a file's path, a spec as text or an object, or an s3:// URI.");
  if (/^https?:\/\//i.test(written))
    return site.error("is a URL, and specs are never fetched. Save it and give the file's path.");
  const isText = /^\s*\{|\n./.test(written);
  const spec = isText ? site.readInline(written) : site.readDocument(written);
  return spec && Node.ofSpec(spec.value, spec.site, isText ? undefined : site.resolve(written));
}
