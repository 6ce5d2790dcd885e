import { BucketLifecycleConfiguration } from "@pulumi/aws/s3/bucketLifecycleConfiguration";
import { VARIABLES } from "../../tree/builtins";
import { defer } from "../../tree/later";
import { createPrivateBucket } from "../bucket";
import type { Owner } from "../context";
import { allow } from "../iam/statements";
import type { Supply } from "./supply";

/** A private bucket for the files that tools generate. They are deleted after a day, long after their links expire. */
export function supplyFilesBucket(owner: Owner): Supply {
  const { resource, safeguards, objectArn } = createPrivateBucket(owner);
  const rules = [{ id: "expire", status: "Enabled", filter: {}, expiration: { days: 1 } }];
  new BucketLifecycleConfiguration(
    owner.name,
    { bucket: resource.bucket, rules },
    owner.options({ dependsOn: safeguards }),
  );
  return {
    variables: { [VARIABLES.filesBucket]: defer(resource.bucket) },
    // A link is signed by the role, and works only if the role may read the file.
    grants: [allow(["s3:GetObject", "s3:PutObject"], [objectArn("*")])],
  };
}
