import { ROOTS } from "../../tree/definition";
import { OUTPUTS } from "../../tree/definition/outputs";
import { type Field, type RecordShape, type Shape, recordsIn, takesOutput } from "../../tree/definition/shapes";

const INTRODUCTION = `<!-- Generated from tree/definition by \`npm run generate\`. -->

# Reference

Every key of the three components, \`Ai\`, \`Gateway\` and \`Agent\`. A tree file holds the keys of \`Ai\` under \`ai:\`.

- A type marked † may also be an Output. The others decide what is created, so they must be plain values.
- Fixed words, such as \`AWS_IAM\`, may be written in any letter case.
- A key with nothing under it counts as absent. One that restricts access, such as \`policies\`, is refused instead.
- Python spells the keys in snake_case. [Languages](languages.md) has the other differences.`;

const code = (value: unknown): string => `\`${typeof value === "string" ? value : JSON.stringify(value)}\``;

function range({ min, max }: { min?: number; max?: number }): string {
  if (min !== undefined && max !== undefined) return ` from ${min} to ${max}`;
  if (min !== undefined) return ` from ${min}`;
  return max === undefined ? "" : ` up to ${max}`;
}

function bareTypeOf(shape: Shape): string {
  switch (shape.kind) {
    case "text":
      return shape.secret ? "secret text" : "text";
    case "integer":
    case "number":
      return shape.kind + range(shape);
    case "flag":
      return "boolean";
    case "choice":
      return shape.values.map(code).join(", ");
    case "list":
      return `list of ${typeOf(shape.item)}`;
    case "map":
      return `map of ${typeOf(shape.value)}`;
    case "record":
      return `[${shape.name}](#${shape.name.toLowerCase()})`;
    case "either":
      return shape.options.map(typeOf).join(" or ");
    case "free":
      return "data";
  }
}

function typeOf(shape: Shape): string {
  if (!takesOutput(shape)) return bareTypeOf(shape);
  return shape.kind === "list" ? `list† of ${typeOf(shape.item)}` : `${bareTypeOf(shape)}†`;
}

function meaningOf({ doc, required, default: fallback }: Field): string {
  return [required && "**Required.**", doc, fallback !== undefined && `Defaults to ${code(fallback)}.`]
    .filter(Boolean)
    .join(" ");
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function inputSection({ name, doc, fields }: RecordShape): string[] {
  const rows = Object.entries(fields).map(([key, field]) => [code(key), typeOf(field.shape), meaningOf(field)]);
  return [`### ${name}`, doc, ...(rows.length > 0 ? [table(["Key", "Type", "Meaning"], rows)] : [])];
}

function outputSection({ name, doc, fields }: RecordShape): string[] {
  const rows = Object.entries(fields).map(([key, { shape, doc }]) => [code(key), typeOf(shape).replace("†", ""), doc]);
  return [`### ${name}`, doc, table(["Output", "Type", "Meaning"], rows)];
}

/** The page that lists every input and output. */
export function referencePage(): string {
  const results = Object.entries(OUTPUTS).map(([name, outputs]) => `${code(name)} gives ${typeOf(outputs)}.`);
  const blocks = [
    INTRODUCTION,
    "## Inputs",
    ...recordsIn(Object.values(ROOTS)).flatMap(inputSection),
    "## Outputs",
    `${results.join(" ")} In TypeScript the components also expose the resources that they create.`,
    ...recordsIn(Object.values(OUTPUTS)).flatMap(outputSection),
  ];
  return `${blocks.join("\n\n")}\n`;
}
