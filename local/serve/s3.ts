import fs from "node:fs";
import type { Store } from "../store";
import { NotSimulated } from "./errors";

interface S3Object {
  bucket: string;
  source?: { file: string };
  content?: string;
  contentBase64?: string;
}

const OBJECT_TYPES = ["aws:s3/bucketObjectv2:BucketObjectv2", "aws:s3/bucketObject:BucketObject"];

/** The content of the object at `s3://bucket/key`. */
export function readObject(store: Store, uri: string): Buffer {
  const [, bucket, key = ""] = /^s3:\/\/([^/]+)\/(.+)$/s.exec(uri) ?? [];
  const object = OBJECT_TYPES.flatMap((type) => store.where<S3Object>(type, "key", key)).find(
    ({ state }) => state.bucket === bucket,
  )?.state;
  if (!object) throw new NotSimulated(`${uri} is not in the local cloud, which holds only what this stack uploads.`);
  if (object.source) return fs.readFileSync(object.source.file);
  return object.contentBase64 ? Buffer.from(object.contentBase64, "base64") : Buffer.from(object.content ?? "");
}
