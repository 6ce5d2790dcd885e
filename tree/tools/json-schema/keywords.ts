/** How a keyword that AWS lacks is told to a model. */
interface Keyword {
  /** Says the value in words, or nothing if it constrains nothing. */
  say(value: unknown): string | undefined;
  /** The type of value to which it applies. */
  implies?: string;
  holdsSchemas?: boolean;
}

const json = (value: unknown): string => JSON.stringify(value);
const bare = (value: unknown): string => (typeof value === "string" ? value : json(value));
const list = (value: unknown): string => [value].flat().map(json).join(", ");
const allowsAll = (value: unknown): boolean => value === true || json(value) === "{}";

const labelled = (label: string, implies?: string): Keyword => ({
  say: (value) => `${label}: ${json(value)}.`,
  implies,
});
const flag = (words: string, implies?: string): Keyword => ({ say: (value) => (value ? words : undefined), implies });
const word = (label: string): Keyword => ({ say: (value) => `${label}: ${bare(value)}.`, implies: "string" });
const schema = (label: string, implies?: string): Keyword => ({ ...labelled(label, implies), holdsSchemas: true });

/** Zod gives every integer the bounds of JavaScript's safe range. */
const bound = (label: string): Keyword => ({
  say: (value) => (Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER ? undefined : `${label}: ${json(value)}.`),
  implies: "number",
});

/** Draft 4 and OpenAPI 3.0 write a flag beside the bound. */
const exclusive = (side: string, label: string): Keyword => ({
  say: (value) => (typeof value === "boolean" ? flag(`The ${side} is excluded.`) : labelled(label)).say(value),
  implies: "number",
});

const others = (things: string, implies: string): Keyword => ({
  say(value) {
    if (value === false) return `No other ${things}.`;
    return allowsAll(value) ? undefined : `Other ${things} match: ${json(value)}.`;
  },
  implies,
  holdsSchemas: true,
});

/** In the order in which they are told. */
export const FOLDED: ReadonlyMap<string, Keyword> = new Map(
  Object.entries<Keyword>({
    deprecated: flag("Deprecated."),
    enum: { say: (value) => `${(value as unknown[]).length === 1 ? "Must be" : "One of"}: ${list(value)}.` },
    format: { say: word("Format").say },
    contentEncoding: word("Encoding"),
    contentMediaType: word("Media type"),
    contentSchema: schema("Content matches", "string"),
    pattern: { say: (value) => `Pattern: /${bare(value)}/.`, implies: "string" },
    minLength: labelled("Minimum length", "string"),
    maxLength: labelled("Maximum length", "string"),
    minimum: bound("Minimum"),
    exclusiveMinimum: exclusive("minimum", "Greater than"),
    maximum: bound("Maximum"),
    exclusiveMaximum: exclusive("maximum", "Less than"),
    multipleOf: labelled("Multiple of", "number"),
    prefixItems: schema("Items, in order, match", "array"),
    additionalItems: others("items", "array"),
    unevaluatedItems: others("items", "array"),
    minItems: labelled("Minimum items", "array"),
    maxItems: labelled("Maximum items", "array"),
    uniqueItems: flag("Items are unique.", "array"),
    contains: schema("Some item matches", "array"),
    minContains: labelled("Minimum matching items", "array"),
    maxContains: labelled("Maximum matching items", "array"),
    propertyNames: {
      ...schema("Keys match", "object"),
      say: (value) => (json(value) === '{"type":"string"}' ? undefined : `Keys match: ${json(value)}.`),
    },
    patternProperties: schema("Properties, by the pattern of their key, match", "object"),
    additionalProperties: others("properties", "object"),
    unevaluatedProperties: others("properties", "object"),
    required: { say: (value) => `Required keys: ${list(value)}.` },
    minProperties: labelled("Minimum properties", "object"),
    maxProperties: labelled("Maximum properties", "object"),
    dependentRequired: labelled("Properties that require others", "object"),
    dependentSchemas: schema("With these properties, also matches", "object"),
    dependencies: schema("With these properties, also needs", "object"),
    anyOf: schema("Matches at least one of"),
    oneOf: schema("Matches exactly one of"),
    not: schema("Does not match"),
    if: schema("If it matches"),
    then: schema("Then it matches"),
    else: schema("Otherwise it matches"),
    readOnly: flag("Read-only."),
    writeOnly: flag("Write-only."),
    nullable: flag("May be null."),
    default: labelled("Default"),
    example: labelled("Example"),
    examples: { say: (value) => (list(value) === "" ? undefined : `Examples: ${list(value)}.`) },
  }),
);

/** Keywords for validators, editors and generators, which tell a model nothing. So do those that start with `x-`. */
export const IGNORED: ReadonlySet<string> = new Set([
  ...["$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$vocabulary", "$comment", "$defs", "definitions"],
  ...["discriminator", "errorMessage", "markdownDescription"],
]);

const RANK = new Map([...FOLDED.keys()].map((keyword, index) => [keyword, index]));

export type Note = [keyword: string, value: unknown];

/** The author's texts, and then the notes, as one description. */
export function describe(texts: readonly unknown[], notes: readonly Note[]): string {
  const rank = ([keyword]: Note): number => RANK.get(keyword) ?? RANK.size;
  const said = notes
    .toSorted((a, b) => rank(a) - rank(b))
    .map(([keyword, value]) => (FOLDED.get(keyword) ?? labelled(keyword)).say(value));
  return joinSentences([...texts, ...said]);
}

export function joinSentences(texts: readonly unknown[]): string {
  const sentences = [...new Set(texts.filter(Boolean).map(bare))];
  const closed = (text: string): string => (/[.!?:。！？]$/.test(text) ? text : `${text}.`);
  return sentences.map((text, index) => (index < sentences.length - 1 ? closed(text.trimEnd()) : text)).join(" ");
}
