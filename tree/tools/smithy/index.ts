import { Document, DocumentError } from "../../document";
import { type Later, holdsDeferred } from "../../later";
import type { Site } from "../../site";
import { MAX_DOCUMENT_BYTES, checkS3Uri, isInS3 } from "../api-document";
import type { ToolDefinition } from "../tool-schema";
import { flatten } from "./flatten";
import { parseIdl } from "./idl";
import { type Model, asModel } from "./model";
import { readService } from "./service";

export type SmithySource = { model: object; tools: ToolDefinition[] } | { s3Uri: Later<string> };

/** Reads `smithy`: IDL or a JSON AST, in a file or inline, or the S3 URI of a JSON AST. */
export function readSmithy(written: unknown, site: Site): SmithySource | undefined {
  if (isInS3(written)) return { s3Uri: site.whenKnown(written, checkModelUri) };
  if (typeof written !== "string") return readModel("the model", () => fromData(written), site);
  if (/^https?:\/\//i.test(written)) return site.error("is a URL, which is never fetched. Save the model as a file.");
  if (/[\n{]/.test(written)) return readModel("the text", () => fromText(written), site);
  const text = site.readText(written);
  return text === undefined ? undefined : readModel(written, () => fromText(text), site);
}

function checkModelUri(uri: string, site: Site): string {
  if (/\.smithy$/i.test(uri)) {
    site.error("names IDL in S3, where AWS reads only the JSON AST. Give the path of a local file instead.");
  }
  return checkS3Uri(uri, site);
}

function readModel(name: string, load: () => Model, site: Site): SmithySource | undefined {
  return site.attempt(name, () => {
    const text = JSON.stringify(load(), keepWithinLong);
    if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) {
      throw new DocumentError("is larger than the 10 MB that AWS takes. Remove the operations that you do not need.");
    }
    const model = JSON.parse(text) as Model;
    const tools = readService(model, site);
    return tools && { model, tools };
  });
}

/** JavaScript rounds the bounds of a `long` outwards, where Smithy refuses them. This takes the next number inwards. */
function keepWithinLong(_key: string, value: unknown): unknown {
  return typeof value === "number" && Math.abs(value) === 2 ** 63 ? value - Math.sign(value) * 1024 : value;
}

function fromText(text: string): Model {
  return /^\s*\{/.test(text) ? fromData(new Document(text).value) : parseIdl(text);
}

function fromData(value: unknown): Model {
  if (holdsDeferred(value)) throw new DocumentError("holds an Output. Give plain values, or an S3 URI.");
  return flatten(asModel(value));
}
