import { type Field, type Format, type Shape, type TextShape, list, map, optional, record, text } from "./shapes";

/** Keys never hold a dot, which separates the parts of a logical name. */
const KEY: Format = { pattern: /^[\w-]{1,128}$/, expected: "up to 128 letters, digits, hyphens and underscores" };

/** The name of a Lambda function's variable. */
export const VARIABLE: Format = {
  pattern: /^[A-Za-z]\w+$/,
  expected: "a letter followed by one or more letters, digits or underscores",
};

/** Entries under keys that the user picks. */
export const section = (entry: Shape): Shape => map(entry, { key: KEY });

/** The key of an entry in another section. */
export const reference: TextShape = text({ plain: true });

export const filePath: TextShape = text({ plain: true });

export const description = (max: number): Field =>
  optional(text({ max }), `What it is for, in up to ${max} characters.`);

/** An ARN in any partition. `rest` matches what follows the service. */
export function arnFormat(service: string, rest: string, expected: string): Format {
  return { pattern: new RegExp(`^arn:aws[a-z-]*:${service}:${rest}$`), expected };
}

export const BEDROCK_MODEL: Format = {
  pattern: /^(arn:aws[a-z-]*:bedrock:[a-z0-9*-]*:(\d{12})?:[a-z-]+\/[\w.:/*-]+|[a-z0-9-]+\.[\w.:*-]+)$/,
  expected: "the id or ARN of a Bedrock model or inference profile, such as us.amazon.nova-pro-v1:0",
};

export const policyArn: TextShape = text({
  format: arnFormat(
    "iam",
    String.raw`:(\d{12}|aws):policy/\S+`,
    "a policy's ARN, such as arn:aws:iam::123456789012:policy/name",
  ),
});

export const kmsKey: TextShape = text({
  format: {
    pattern: /^(alias\/[\w/-]+|arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:(key\/[A-Za-z0-9-]{36}|alias\/[\w/-]+))$/,
    expected: "a KMS key's ARN or an alias, such as alias/agents",
  },
});

function tagsMadeOf(letters: string, called: string): Shape {
  const [allowed, expected] = [`[${letters}.:/=+@-]`, `${called}, digits, spaces and ._:/=+@-`];
  const format = { pattern: new RegExp(`^${allowed}*$`, "u"), expected: `made of ${expected}` };
  return map(text({ min: 0, max: 256, format }), {
    max: 50,
    key: {
      pattern: new RegExp(`^(?![aA][wW][sS]:)${allowed}{1,128}$`, "u"),
      expected: `up to 128 ${expected}, not starting with aws:`,
    },
  });
}

/** AgentCore takes fewer characters in tags than most of AWS does. */
export const tags: Shape = tagsMadeOf(String.raw`\w `, "ASCII letters");

export const ownTags: Field = optional(tags, "Tags, added to the stack-wide ones and winning over them.");

/** Tags of IAM and Lambda, which take any language's letters. */
export const unicodeTags: Field = { ...ownTags, shape: tagsMadeOf(String.raw`\p{L}\p{N}\p{Z}_`, "letters") };

export const permissionsBoundary: Field = optional(policyArn, "A permissions boundary for every role that is created.");

export const sourceFolder: Field = optional(filePath, "The folder that holds the code. Defaults to the tree's folder.");

/** Matching takes a time that grows with a name's length to the power of the number of stars. */
export const glob: TextShape = text({
  plain: true,
  max: 1024,
  format: { pattern: /^(?!.*\*([^*/,]+\*+){4})/, expected: "a glob with at most four stars in a name" },
});

const globs = list(glob);

export const packaging: Field = optional(
  record("Package", "Which files go into a zip.", {
    patterns: optional(globs, "Globs, applied in order. A leading `!` excludes, and the last match wins."),
    include: optional(globs, "Globs of files to add. Applied before `patterns`."),
    exclude: optional(globs, "Globs of files to leave out. Applied before `include`."),
  }),
  "Which files go into the zip. Secrets, virtualenvs, `.git` and Pulumi's own files never do.",
);
