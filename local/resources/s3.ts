import fs from "node:fs";
import type { Store } from "../store";
import type { KeptFile } from "../values/assets";
import { partitionOf, s3Arn } from "./arns";
import { refuse } from "./errors";
import { has, matches, oneOf, size, TAGS } from "./fields";
import { policyText, verifyPolicy } from "./iam";
import { isGone } from "./references";
import { type Context, type Rules, rules } from "./rules";
import { TYPES } from "./types";

export interface S3Object {
  bucket: string;
  key: string;
  content?: string;
  contentBase64?: string;
  contentType?: string;
  source?: KeptFile;
}

const OBJECT_TYPES = [TYPES.object, TYPES.legacyObject];

export function findObject(store: Store, bucket: string, key: string): S3Object | undefined {
  return OBJECT_TYPES.map((type) => store.get<S3Object>(type, `${bucket}/${key}`)).find(Boolean)?.state;
}

/** The object that a service reads at create, or nothing if its bucket is outside the local cloud. */
export function objectToRead(context: Context, bucket: string, key: string): S3Object | undefined {
  verifyBucket(context, bucket);
  if (!context.store.get(TYPES.bucket, bucket)) return findObject(context.store, bucket, key);
  return findObject(context.store, bucket, key) ?? refuse("NoSuchKey", `s3://${bucket}/${key} does not exist.`);
}

export function contentOf({ source, content, contentBase64 }: S3Object): Buffer {
  if (source) return fs.readFileSync(source.file);
  return contentBase64 === undefined ? Buffer.from(content ?? "") : Buffer.from(contentBase64, "base64");
}

function verifyBucket(context: Context, bucket: string): void {
  if (isGone(context, TYPES.bucket, s3Arn(context.place, bucket))) {
    refuse("NoSuchBucket", `The bucket ${bucket} does not exist.`);
  }
}

const bucket = rules<{ bucket: string; forceDestroy?: boolean }>({
  type: TYPES.bucket,
  naming: { property: "bucket", within: "bucket", conflict: "BucketAlreadyOwnedByYou" },
  fields: { bucket: matches(/^(?!.*\.\.)(?!xn--)[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/), ...TAGS },
  identify: ({ bucket }, { place }) => ({
    id: bucket,
    arn: s3Arn(place, bucket),
    bucketRegion: place.region,
    bucketDomainName: `${bucket}.s3.${partitionOf(place.region).dnsSuffix}`,
    bucketRegionalDomainName: `${bucket}.s3.${place.region}.${partitionOf(place.region).dnsSuffix}`,
  }),
  dependents: ({ forceDestroy }) => [
    ...OBJECT_TYPES.map((type) => ({
      type,
      property: "bucket",
      refusal: forceDestroy ? undefined : "BucketNotEmpty: The bucket you tried to delete is not empty",
    })),
    ...settings.map(({ type }) => ({ type, property: "bucket" })),
  ],
});

const objects = OBJECT_TYPES.map((type) =>
  rules<S3Object>({
    type,
    required: ["bucket"],
    naming: { property: "key" },
    fields: { key: size(1, 1024), ...TAGS, tags: size(0, 10) },
    createOnly: ["bucket"],
    identify: ({ bucket, key }, { place }) => ({ id: `${bucket}/${key}`, arn: s3Arn(place, `${bucket}/${key}`) }),
    verify(state, context) {
      verifyBucket(context, state.bucket);
      if ([state.source, state.content, state.contentBase64].filter((body) => body !== undefined).length > 1) {
        refuse("InvalidArgument", "Only one of source, content and contentBase64 can be given.");
      }
    },
  }),
);

/** A bucket has at most one of each setting, so a second resource overwrites the first. */
function setting(name: string, own: Partial<Rules> = {}): Rules {
  return {
    type: `aws:s3/bucket${name}:Bucket${name}`,
    required: ["bucket"],
    createOnly: ["bucket"],
    identify: ({ bucket }) => ({ id: bucket as string }),
    ...own,
    verify(state, context) {
      verifyBucket(context, state.bucket as string);
      own.verify?.(state, context);
    },
  };
}

const settings: Rules[] = [
  setting("PublicAccessBlock"),
  setting("OwnershipControls"),
  setting("Versioning"),
  setting("LifecycleConfiguration", {
    fields: { "rules.*": has("id", "status"), "rules.*.status": oneOf("Enabled", "Disabled") },
  }),
  setting("ServerSideEncryptionConfiguration", {
    fields: { "rules.*.applyServerSideEncryptionByDefault.sseAlgorithm": oneOf("AES256", "aws:kms", "aws:kms:dsse") },
  }),
  setting("Policy", {
    required: ["bucket", "policy"],
    derive: ({ policy }) => ({ policy: policyText(policy as string) }),
    verify: ({ policy }, context) => verifyPolicy(context, policy as string, "resource"),
  }),
];

export const S3_RULES: Rules[] = [bucket, ...objects, ...settings];
