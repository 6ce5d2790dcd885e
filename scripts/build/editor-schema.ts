import type { SchemaObject } from "ajv";
import { FILE_KEYS, ROOTS, SECTIONS } from "../../tree/definition";
import { lambdaFunction } from "../../tree/definition/function";
import { type Field, type RecordShape, type Shape, recordsIn } from "../../tree/definition/shapes";

/** A variable, or one of CloudFormation's functions, which may stand for any value. */
const COMPUTED = {
  anyOf: [
    { type: "string", pattern: String.raw`\$\{` },
    { type: "object", minProperties: 1, maxProperties: 1, propertyNames: { pattern: "^(Ref$|Fn::)" } },
  ],
};

const reference = (name: string): SchemaObject => ({ $ref: `#/definitions/${name}` });

const inAnyCase = (words: readonly string[]): SchemaObject => {
  const either = (letter: string): string => `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
  return { type: "string", pattern: `^(${words.map((word) => word.replace(/[a-z]/gi, either)).join("|")})$` };
};

/** The ways to write a value. Patterns are left to `check`, since a logical id may stand for an ARN. */
function spellingsOf(shape: Shape): SchemaObject[] {
  switch (shape.kind) {
    case "text":
      return [{ type: ["string", "number", "boolean"] }];
    case "integer":
    case "number":
      return [
        { type: shape.kind, minimum: shape.min, maximum: shape.max },
        { type: "string", pattern: String.raw`^-?\d+(\.\d+)?$` },
      ];
    case "flag":
      return [{ type: "boolean" }, inAnyCase(["true", "false"])];
    case "choice":
      return [{ enum: shape.values }, inAnyCase(shape.values)];
    case "list":
      return [{ type: "array", items: schemaOf(shape.item), maxItems: shape.max }, ...spellingsOf(shape.item)];
    case "map":
      return [{ type: "object", additionalProperties: schemaOf(shape.value), maxProperties: shape.max }];
    case "record":
      return [reference(shape.name)];
    case "either":
      return shape.options.flatMap(spellingsOf);
    case "free":
      return [{}];
  }
}

const schemaOf = (shape: Shape): SchemaObject => ({
  anyOf: [...spellingsOf(shape), { type: "null" }, reference("Computed")],
});

const propertyOf = (field: Field): SchemaObject => ({
  ...schemaOf(field.shape),
  description: field.doc,
  default: field.default,
});

function definitionOf(record: RecordShape): SchemaObject {
  const fields = Object.entries(record.fields).filter(([key]) => record !== ROOTS.Ai || FILE_KEYS.includes(key));
  return {
    type: "object",
    description: record.doc,
    properties: Object.fromEntries(fields.map(([key, field]) => [key, propertyOf(field)])),
    required: fields.filter(([, field]) => field.required).map(([key]) => key),
    // A function may have Serverless's own keys.
    additionalProperties: record === lambdaFunction,
  };
}

/** The JSON Schema of a tree file as people write it, as text. */
export function editorSchema(): string {
  const records = recordsIn([ROOTS.Ai]).map((record) => [record.name, definitionOf(record)]);
  const functions = propertyOf(SECTIONS.functions as Field);
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "An ai tree file",
    type: "object",
    // Serverless also takes a list of maps of functions.
    properties: { ai: schemaOf(ROOTS.Ai), functions: { anyOf: [functions, { type: "array", items: functions }] } },
    required: ["ai"],
    definitions: { Computed: COMPUTED, ...Object.fromEntries(records) },
  };
  return JSON.stringify(schema, null, 2);
}
