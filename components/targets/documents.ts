import type * as pulumi from "@pulumi/pulumi";
import { type Later, whenKnown } from "../../tree/later";
import { type ApiDocument, sizeOf } from "../../tree/tools/api-document";
import type { McpTarget } from "../../tree/tools/mcp";
import type { OpenApiTarget } from "../../tree/tools/openapi";
import type { SmithyTarget } from "../../tree/tools/smithy-target";
import type { Owner } from "../context";
import { s3Arn } from "../iam/arns";
import { type Statement, allow } from "../iam/statements";
import { inputs } from "../inputs";
import { MAX_INLINE_BYTES, jsonOf, uploadSchema } from "./schema-object";
import type { Wiring } from "./wiring";

interface Delivery {
  source: { inlinePayload: { payload: pulumi.Input<string> } } | { s3: { uri: pulumi.Input<string> } };
  grants: Statement[];
}

/** Hands a document to AWS: inline if it fits, and otherwise through S3. */
function deliver(document: ApiDocument, owner: Owner): Delivery {
  if ("s3Uri" in document) return existingObject(document.s3Uri, owner);
  if (sizeOf(document.content) <= MAX_INLINE_BYTES) {
    return { source: { inlinePayload: { payload: inputs(jsonOf(document.content)) } }, grants: [] };
  }
  const { s3, grant } = uploadSchema(owner, document.content);
  return { source: { s3 }, grants: [grant] };
}

function existingObject(uri: Later<string>, owner: Owner): Delivery {
  const location = whenKnown(uri, (known) => known.slice("s3://".length));
  const arn = s3Arn(location, owner.context);
  return { source: { s3: { uri: inputs(uri) } }, grants: [allow(["s3:GetObject"], [arn])] };
}

export function wireOpenApi(target: OpenApiTarget, owner: Owner): Wiring {
  const { source, grants } = deliver(target.document, owner);
  return { configuration: { mcp: { openApiSchema: source } }, grants };
}

export function wireSmithy(target: SmithyTarget, owner: Owner): Wiring {
  const { source, grants } = deliver(target.document, owner);
  return { configuration: { mcp: { smithyModel: source } }, grants };
}

export function wireMcp({ url, listingMode, tools }: McpTarget, owner: Owner): Wiring {
  const listing = tools && deliver({ content: { tools } }, owner);
  return {
    configuration: { mcp: { mcpServer: { endpoint: inputs(url), listingMode, mcpToolSchema: listing?.source } } },
    grants: listing?.grants ?? [],
  };
}
