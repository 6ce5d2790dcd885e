import { Document } from "../../document";
import { Deferred, type Later, isRecord } from "../../later";
import { Site } from "../../site";
import { Node } from "./node";

/** Reads `openapi` in any of its forms. */
export function readSource(written: unknown, site: Site): Node | { s3Uri: Later<string> } | undefined {
  if (written instanceof Deferred || (typeof written === "string" && written.startsWith("s3://"))) {
    return { s3Uri: site.whenKnown<unknown, string>(written, checkS3Uri) };
  }
  if (isRecord(written)) return Node.ofSpec(written, site);
  if (typeof written !== "string")
    return site.error("must be a file's path, a spec as text or an object, or an s3:// URI.");
  if (/^https?:\/\//i.test(written))
    return site.error("is a URL, and specs are never fetched. Save it and give the file's path.");
  if (/^\s*\{|\n./.test(written)) return readInline(written, site);
  const file = site.readDocument(written);
  return file && Node.ofSpec(file.value, file.site, site.resolve(written));
}

function checkS3Uri(uri: unknown, site: Site): string {
  if (typeof uri !== "string" || !/^s3:\/\/[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]\/.+$/.test(uri)) {
    site.error("must have the form s3://bucket/key, which is also the only form that an Output may take here.");
  }
  return String(uri);
}

function readInline(text: string, site: Site): Node | undefined {
  const document = site.attempt("the text", () => new Document(text));
  if (!document) return undefined;
  const inner = new Site(
    site.report,
    {
      folder: site.origin.folder,
      locate: (path) => ({
        ...site.origin.locate(path),
        written: document.positionOf(path.slice(site.path.length)).written,
      }),
    },
    site.path,
  );
  return Node.ofSpec(document.value, inner);
}
