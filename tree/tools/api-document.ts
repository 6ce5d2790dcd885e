import { Deferred, type Later, holdsDeferred, replaceDeferred } from "../later";
import type { Site } from "../site";

/** An API's description: data to send as JSON, or an object that is in S3 already. */
export type ApiDocument = { content: object } | { s3Uri: Later<string> };

export const MAX_DOCUMENT_BYTES: number = 10 * 2 ** 20;

/** The size of data as JSON, less the values that are not known yet. */
export function sizeOf(content: object): number {
  return Buffer.byteLength(JSON.stringify(holdsDeferred(content) ? replaceDeferred(content, () => "") : content));
}

/** A document is read before any Output is known, so an Output can only stand for its place in S3. */
export function isInS3(written: unknown): written is Later<string> {
  return written instanceof Deferred || (typeof written === "string" && written.startsWith("s3://"));
}

export function checkS3Uri(uri: string, site: Site): string {
  if (!/^s3:\/\/[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]\/.+$/.test(uri)) {
    site.error("must be an S3 URI, such as s3://bucket/api.json. Only a URI may be an Output.");
  }
  return uri;
}
