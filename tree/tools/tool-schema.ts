import { Deferred, type Later, gather, isRecord, whenKnown } from "../later";
import type { Site } from "../site";
import { quote, suggest } from "../suggest";
import { MAX_DOCUMENT_BYTES, sizeOf } from "./api-document";
import { type SchemaNode, convertSchema } from "./json-schema";
import { Expansion, TooLarge } from "./json-schema/expansion";
import { joinSentences } from "./json-schema/keywords";
import { isPortable, notPortable } from "./tool-name";

export type { SchemaNode };

export interface ToolDefinition {
  name: string;
  description: Later<string>;
  inputSchema: SchemaNode;
  outputSchema?: SchemaNode;
}

const KEYS = ["name", "description", "inputSchema", "outputSchema"];
/** Python's spellings, and what MCP servers add to a tool. */
const OTHER_KEYS = ["input_schema", "output_schema", "title", "annotations", "icons", "execution", "_meta", "meta"];
const HINTS = {
  readOnlyHint: "Changes nothing.",
  destructiveHint: "May delete or overwrite data.",
  idempotentHint: "Safe to repeat.",
  openWorldHint: "Reaches outside systems.",
};

const isText = (value: unknown): value is Later<string> =>
  value instanceof Deferred || (typeof value === "string" && value.trim() !== "");

/** Reads `toolSchema`: tools given inline, as JSON text, or in a file. */
export function readToolSchema(written: unknown, site: Site): ToolDefinition[] | undefined {
  if (typeof written !== "string") return readTools(written, site);
  const document = /^\s*[[{]|\n/.test(written) ? site.readInline(written) : site.readDocument(written);
  return document && readTools(document.value, document.site);
}

function readTools(value: unknown, site: Site): ToolDefinition[] | undefined {
  const expansion = new Expansion();
  const names = new Set<string>();
  try {
    const tools = listed(value, site).flatMap(([item, at]) => readDefinition(item, at, names, expansion) ?? []);
    if (sizeOf(tools) <= MAX_DOCUMENT_BYTES) return tools.length > 0 ? tools : undefined;
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
  }
  return site.error(
    "is too large once its $refs are inlined: AWS takes 10 MB, and at most 500,000 values are read. " +
      "Simplify the schemas, or split the tools among several keys.",
  );
}

/** The tools of a list, of one tool, or of a `tools/list` result with or without its JSON-RPC envelope. */
function listed(value: unknown, site: Site): [unknown, Site][] {
  if (Array.isArray(value)) {
    if (value.length === 0) site.error("lists no tools. Add one, with a name, a description and an inputSchema.");
    return Array.from(value, (item, index) => [item, site.at(index)]);
  }
  if (!isRecord(value) || value.name !== undefined) return [[value, site]];
  if (value.nextCursor) site.at("nextCursor").warn("shows that the server has more tools. Add the other pages.");
  const key = ["result", "tools"].find((wrapper) => value[wrapper]);
  return key ? listed(value[key], site.at(key)) : [[value, site]];
}

function readDefinition(
  value: unknown,
  site: Site,
  names: Set<string>,
  expansion: Expansion,
): ToolDefinition | undefined {
  if (value instanceof Deferred) return site.error("must be plain data. Only the texts in a tool may be Outputs.");
  if (!isRecord(value)) return site.error("must be a tool, with a name, a description and an inputSchema.");
  const unknown = Object.keys(value).filter((key) => !KEYS.includes(key) && !OTHER_KEYS.includes(key) && value[key]);
  for (const key of unknown.sort()) site.at(key).error(`is not a key of a tool. ${suggest(key, KEYS)}`);
  const name = readName(value.name, site.at("name"), names);
  const description = readDescription(value, site);
  const [inputSchema, outputSchema] = (["input", "output"] as const).map((side) => {
    const key = [`${side}Schema`, `${side}_schema`].find((spelling) => (value[spelling] ?? null) !== null);
    if (key !== undefined) return convertSchema(value[key], side, site.at(key), expansion);
    if (side === "output" || unknown.length > 0) return undefined;
    return site.at("inputSchema").error("is required. For a tool without arguments, write {type: object}.");
  });
  if (inputSchema && inputSchema.type !== "object") {
    return site.at("inputSchema").error("must be an object, as a tool's arguments have names. Make this a property.");
  }
  if (name === undefined || description === undefined || !inputSchema) return undefined;
  return { name, description, inputSchema, ...(outputSchema && { outputSchema }) };
}

function readName(name: unknown, site: Site, names: Set<string>): string | undefined {
  if (typeof name !== "string" || name === "") return site.error("must be the tool's name, as plain text.");
  if (names.has(name)) return site.error(`${quote(name)} is the name of an earlier tool too. Rename one.`);
  names.add(name);
  if (!isPortable(name)) site.warn(notPortable(name));
  else if (name.includes("___")) {
    site.warn(`${quote(name)} contains "___", at which handlers split the target's name from the tool's. Rename it.`);
  }
  return name;
}

/** AWS has no place for MCP's title and annotations but the description. */
function readDescription(tool: Record<string, unknown>, site: Site): Later<string> | undefined {
  const annotations = isRecord(tool.annotations) ? tool.annotations : {};
  const text = [tool.description || (tool.title ?? annotations.title)].find(isText);
  if (text === undefined) return site.at("description").error("must be text that tells a model what the tool does.");
  const hints = Object.entries(HINTS).flatMap(([hint, words]) => (annotations[hint] === true ? words : []));
  return whenKnown(gather([text, ...hints]), joinSentences);
}
