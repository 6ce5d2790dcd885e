import { Bucket } from "@pulumi/aws/s3/bucket";
import { BucketObjectv2, type BucketObjectv2Args } from "@pulumi/aws/s3/bucketObjectv2";
import { BucketPublicAccessBlock } from "@pulumi/aws/s3/bucketPublicAccessBlock";
import { BucketServerSideEncryptionConfiguration } from "@pulumi/aws/s3/bucketServerSideEncryptionConfiguration";
import type * as pulumi from "@pulumi/pulumi";
import { type Later, whenKnown } from "../tree/later";
import type { ChildOptions, Owner } from "./context";
import { inputs, unlessEmpty } from "./inputs";
import { dashed } from "./names";
import { RENEWED } from "./options";
import type { Scope, ScopedArn } from "./scope";

interface PrivateBucket {
  resource: Bucket;
  /** What an upload waits for. */
  safeguards: pulumi.Resource[];
  /** The ARN of a key, or of a pattern of keys. */
  objectArn(key: string): ScopedArn;
}

/** An object in the component's bucket. */
export interface Upload {
  bucket: pulumi.Output<string>;
  key: pulumi.Output<string>;
  /** Every version that this entry uploads. A grant on one alone would reach AWS too late for an update. */
  folderArn: ScopedArn;
}

/** An encrypted bucket that can never be public. It holds nothing but what can be made again, so it is deleted full. */
export function createPrivateBucket(owner: Owner): PrivateBucket {
  // Bucket names are shared by all of AWS.
  const nameIn = (scope: Scope): string => owner.physicalName(dashed(63), [scope.account, scope.region]);
  const resource = new Bucket(
    owner.name,
    {
      bucket: owner.context.scope.apply(nameIn),
      forceDestroy: true,
      tags: inputs(unlessEmpty(owner.context.settings.tags ?? {})),
    },
    owner.options(),
  );
  const { bucket } = resource;
  const blocks = {
    blockPublicAcls: true,
    blockPublicPolicy: true,
    ignorePublicAcls: true,
    restrictPublicBuckets: true,
  };
  const rules = [{ applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } }];
  const safeguards = [
    new BucketPublicAccessBlock(owner.name, { bucket, ...blocks }, owner.options()),
    new BucketServerSideEncryptionConfiguration(owner.name, { bucket, rules }, owner.options()),
  ];
  return { resource, safeguards, objectArn: (key) => (scope) => `arn:${scope.partition}:s3:::${nameIn(scope)}/${key}` };
}

/**
 * Uploads code or a schema to the bucket that the component's parts share. `fileName` must hold a hash of the content,
 * so that new content is a new object, and whatever reads it is updated.
 */
export function upload(
  owner: Owner,
  fileName: Later<string>,
  body: Pick<BucketObjectv2Args, "source" | "content" | "contentType">,
  options?: ChildOptions,
): Upload {
  const { context } = owner;
  const shared = context.once("bucket", () => createPrivateBucket(context.root.entry("bucket", "artifacts")));
  const keyOf = (name: string): string => `${owner.physicalName(dashed(64))}/${name}`;
  const key = inputs(whenKnown(fileName, keyOf));
  const object = new BucketObjectv2(
    owner.name,
    { bucket: shared.resource.bucket, key, ...body },
    owner.options({ ...RENEWED, ...options, dependsOn: shared.safeguards }),
  );
  return { bucket: object.bucket, key: object.key, folderArn: shared.objectArn(keyOf("*")) };
}
