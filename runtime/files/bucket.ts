import { GetObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import type { GeneratedFile } from "./index";

const s3 = new S3Client();

/** Resolves to a link that expires. */
export async function saveToBucket(
  bucket: string,
  key: string,
  { bytes, mediaType }: GeneratedFile,
  expiresIn: number,
  abortSignal: AbortSignal,
): Promise<string> {
  const object = { Bucket: bucket, Key: key };
  await s3.send(new PutObjectCommand({ ...object, Body: bytes, ContentType: mediaType }), { abortSignal });
  return getSignedUrl(s3, new GetObjectCommand(object), { expiresIn });
}
