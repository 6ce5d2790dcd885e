import { Document, DocumentError } from "../../document";
import { Deferred, type Later, gather } from "../../later";
import type { Site } from "../../site";
import type { ToolDefinition } from "../tool-schema";
import { flatten } from "./flatten";
import { parseIdl } from "./idl";
import { type Model, asModel } from "./model";
import { readService } from "./service";

const MAX_MODEL_BYTES = 10 * 2 ** 20;

export type SmithySource = { model: object; tools: ToolDefinition[] } | { s3Uri: Later<string> };

/** Reads `smithy`: IDL or a JSON AST, in a file or inline, or the S3 URI of a JSON AST. */
export function readSmithy(written: unknown, site: Site): SmithySource | undefined {
  if (written instanceof Deferred || (typeof written === "string" && /^s3:\/\//.test(written))) {
    const s3Uri = site.whenKnown(written as Later<unknown>, readS3Uri);
    return s3Uri === undefined ? undefined : { s3Uri: s3Uri as Later<string> };
  }
  if (typeof written !== "string") return readModel("the model", () => fromData(written), site);
  if (/^https?:\/\//i.test(written)) return site.error("is a URL, which is never fetched. Save the model as a file.");
  if (/[\n{]/.test(written)) return readModel("the text", () => fromText(written), site);
  const text = site.readText(written);
  return text === undefined ? undefined : readModel(written, () => fromText(text), site);
}

function readS3Uri(uri: unknown, site: Site): string | undefined {
  if (typeof uri !== "string" || !/^s3:\/\/[^/]+\/./.test(uri)) {
    return site.error("must be an S3 URI, such as s3://bucket/model.json. Only a URI may be an Output.");
  }
  if (!/\.smithy$/i.test(uri)) return uri;
  return site.error("names IDL in S3, where AWS reads only the JSON AST. Give the path of a local file instead.");
}

function readModel(name: string, load: () => Model, site: Site): SmithySource | undefined {
  return site.attempt(name, () => {
    const text = JSON.stringify(load(), keepWithinLong);
    if (Buffer.byteLength(text) > MAX_MODEL_BYTES) {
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
  if (gather(value) instanceof Deferred) throw new DocumentError("holds an Output. Give plain values, or an S3 URI.");
  return flatten(asModel(value));
}
