import type { Site } from "../site";
import type { ApiDocument } from "./api-document";
import { readSmithy } from "./smithy";
import type { TargetTraits } from "./target";

export interface SmithyTarget extends TargetTraits {
  kind: "smithy";
  document: ApiDocument;
}

export function readSmithyTarget(written: unknown, site: Site): SmithyTarget | undefined {
  const read = readSmithy(written, site);
  if (!read) return undefined;
  if ("s3Uri" in read) return { kind: "smithy", document: read };
  return { kind: "smithy", document: { content: read.model }, tools: read.tools };
}
