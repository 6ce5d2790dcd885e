import { Document } from "../../document";
import { type Later, isRecord } from "../../later";
import { Site } from "../../site";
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
  if (/^\s*\{|\n./.test(written)) return readInline(written, site);
  const file = site.readDocument(written);
  return file && Node.ofSpec(file.value, file.site, site.resolve(written));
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
