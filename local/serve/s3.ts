import { contentOf, findObject } from "../resources/s3";
import type { Store } from "../store";
import { NotSimulated } from "./errors";

/** A document that a target takes inline or from S3. */
export interface Payload {
  inlinePayload?: { payload: string };
  s3?: { uri?: string };
}

/** The content of the object at `s3://bucket/key`. */
export function readObject(store: Store, uri: string): Buffer {
  const [, bucket = "", key = ""] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(uri) ?? [];
  const object = findObject(store, bucket, key);
  if (!object) throw new NotSimulated(`${uri} is not in the local cloud, which holds only what this stack uploads.`);
  return contentOf(object);
}

export function readPayload(store: Store, { inlinePayload, s3 }: Payload): string {
  return inlinePayload?.payload ?? readObject(store, s3?.uri ?? "").toString();
}
