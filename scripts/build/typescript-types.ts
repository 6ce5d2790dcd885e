import { ROOTS } from "../../tree/definition";
import { type Field, type RecordShape, type Shape, recordsIn, takesOutput } from "../../tree/definition/shapes";

const records = recordsIn(Object.values(ROOTS));

/** The tree has two views: as users write it (`Args`), and as it is once checked. */
function typeOf(shape: Shape, forUsers: boolean): string {
  const bare = bareTypeOf(shape, forUsers);
  return takesOutput(shape) ? `${forUsers ? "Input" : "Later"}<${bare}>` : bare;
}

function bareTypeOf(shape: Shape, forUsers: boolean): string {
  switch (shape.kind) {
    case "text":
      return "string";
    case "integer":
    case "number":
      return "number";
    case "flag":
      return "boolean";
    case "choice":
      return shape.values.map((value) => JSON.stringify(value)).join(" | ");
    case "list": {
      const item = typeOf(shape.item, forUsers);
      if (!forUsers) return `(${item})[]`;
      return shape.item.kind === "text" ? `readonly (${item})[] | ${item}` : `readonly (${item})[]`;
    }
    case "map":
      return `Record<string, ${typeOf(shape.value, forUsers)}>`;
    case "record":
      return forUsers ? `${shape.name}Args` : shape.name;
    case "either":
      return shape.options.map((option) => typeOf(option, forUsers)).join(" | ");
    case "free":
      return forUsers ? shape.typescript : "unknown";
  }
}

const comment = (doc: string): string => `/** ${doc.replaceAll("*/", "*\\/")} */`;

function fieldOf(key: string, field: Field, forUsers: boolean): string {
  const hasDefault = field.default !== undefined;
  const doc = hasDefault ? `${field.doc} @default ${JSON.stringify(field.default)}` : field.doc;
  const always = field.required || (hasDefault && !forUsers);
  return `  ${comment(doc)}\n  ${key}${always ? "" : "?"}: ${typeOf(field.shape, forUsers)};`;
}

function interfaceOf(record: RecordShape, forUsers: boolean): string {
  const fields = Object.entries(record.fields).map(([key, field]) => fieldOf(key, field, forUsers));
  return [comment(record.doc), `export interface ${bareTypeOf(record, forUsers)} {`, ...fields, "}"].join("\n");
}

const HEADER = "// Generated from tree/definition by `npm run build`.";

export function checkedTypes(): string {
  const roots = `export interface Roots { ${Object.keys(ROOTS)
    .map((root) => `${root}: ${root};`)
    .join(" ")} }`;
  return [
    HEADER,
    `import type { Later } from "../later";`,
    roots,
    ...records.map((record) => interfaceOf(record, false)),
  ].join("\n");
}

export function argumentTypes(): string {
  const imports = `import type { Input } from "@pulumi/pulumi";\nimport type { ToolDefinitionArgs } from "../tool-definition";`;
  return [HEADER, imports, ...records.map((record) => interfaceOf(record, true))].join("\n");
}
