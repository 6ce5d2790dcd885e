import { Deferred, type Later } from "../later";

/** An API's description: data to send as JSON, or an object that is in S3 already. */
export type ApiDocument = { content: object } | { s3Uri: Later<string> };

export const MAX_DOCUMENT_BYTES: number = 10 * 2 ** 20;

/** The size of data as JSON, less the values that are not known yet. */
export function sizeOf(content: object): number {
  return Buffer.byteLength(JSON.stringify(content, (_key, value: unknown) => (value instanceof Deferred ? "" : value)));
}
