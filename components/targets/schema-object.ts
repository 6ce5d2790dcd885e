import * as pulumi from "@pulumi/pulumi";
import { type Later, gather, whenKnown } from "../../tree/later";
import { upload } from "../bucket";
import type { Owner } from "../context";
import { type Statement, allow } from "../iam/statements";
import { inputs } from "../inputs";
import { sha256 } from "../names";

/** AWS takes 1 MB inline. The margin is for descriptions that are not known yet. */
export const MAX_INLINE_BYTES = 900_000;

export interface SchemaObject {
  s3: { uri: pulumi.Output<string>; bucketOwnerAccountId: pulumi.Output<string> };
  grant: Statement;
}

export const jsonOf = (schema: unknown): Later<string> => whenKnown(gather(schema), (known) => JSON.stringify(known));

/** Puts a target's schema in the component's bucket, as JSON under a hash of its content. */
export function uploadSchema(owner: Owner, schema: unknown): SchemaObject {
  const text = jsonOf(schema);
  const fileName = whenKnown(text, (known) => `${sha256(known)}.json`);
  const { bucket, key, folderArn } = upload(owner, fileName, {
    content: inputs(text),
    contentType: "application/json",
  });
  return {
    s3: { uri: pulumi.interpolate`s3://${bucket}/${key}`, bucketOwnerAccountId: owner.context.scope.account },
    grant: allow(["s3:GetObject"], [folderArn]),
  };
}
