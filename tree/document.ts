import fs from "node:fs";
import * as yaml from "js-yaml";
import { MAX_DEPTH, MAX_FILE_BYTES, excessOf } from "./limits";
import { type Position, indexPositions, positionAt } from "./positions";
import type { Path } from "./problems";

/** A file that cannot be read. The message continues a sentence that starts with the file's name. */
export class DocumentError extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}

/** The core schema has no timestamps, so dates stay as written. */
export const YAML_SCHEMA: yaml.Schema = yaml.CORE_SCHEMA.withTags(yaml.mergeTag);

export function readText(file: string): string {
  if (!fs.existsSync(file)) throw new DocumentError("does not exist. Check the path.");
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new DocumentError("is not a file. Check the path.");
  if (stats.size > MAX_FILE_BYTES) throw new DocumentError(`is larger than ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(fs.readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new DocumentError("is not UTF-8 text. Save it as UTF-8.");
    throw new DocumentError(`cannot be read (${code}). Check its permissions.`);
  }
}

/** YAML or JSON text, parsed, that can say where and how each value was written. */
export class Document {
  readonly value: unknown;
  private positions?: Position;

  constructor(
    private readonly text: string,
    schema: yaml.Schema = YAML_SCHEMA,
  ) {
    const documents = parse(text, schema).filter((document) => document !== null);
    if (documents.length > 1) throw new DocumentError("holds several YAML documents. Keep one, without `---` inside.");
    this.value = documents[0];
    const excess = excessOf(this.value);
    if (excess) throw new DocumentError(excess);
  }

  /** The position of a value or, if it is absent, of its nearest ancestor. */
  positionOf(path: Path): Position {
    return positionAt((this.positions ??= indexPositions(this.text)), path);
  }
}

/** What pasting leaves behind, where the parser's own reason would not point to it. */
const LIKELY_CAUSES = [
  [/^```/, "a Markdown fence (```), which you should remove"],
  [/^[ \t]*\u00a0|:\u00a0/, "a no-break space, which you should retype as a plain one"],
  [/^[ \t]*\/[/*]/, "a // or /* comment, which neither format takes"],
] as const;

function likelyCause(text: string): string {
  const lines = text.split("\n");
  for (const [pattern, cause] of LIKELY_CAUSES) {
    const index = lines.findIndex((line) => pattern.test(line));
    if (index >= 0) return ` Line ${index + 1} has ${cause}.`;
  }
  return "";
}

/** These reasons quote an alias or a tag, which may be a password that lacks its quotes. */
function withoutValue(reason: string): string {
  if (reason.startsWith("unidentified alias"))
    return 'an alias names no anchor. If it is text that starts with "*", put it in quotes';
  if (!/^(unknown \w+ tag|tag name cannot|undeclared tag handle)/.test(reason)) return reason;
  return 'a value has an unknown tag. If it is text that starts with "!", put it in quotes';
}

function parse(text: string, schema: yaml.Schema): unknown[] {
  try {
    return yaml.loadAll(text, { schema, maxDepth: MAX_DEPTH, maxTotalMergeKeys: 1_000_000 });
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    // The library's own message quotes the nearby lines, which may hold a secret.
    throw new DocumentError(
      `is not valid YAML or JSON: ${withoutValue(error.reason)}.${likelyCause(text)}`,
      error.mark && error.mark.line + 1,
    );
  }
}
