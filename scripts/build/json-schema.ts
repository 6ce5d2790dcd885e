import type { SchemaObject } from "ajv";
import { ROOTS } from "../../tree/definition";
import { RESERVED_KEYS, type RecordShape, type Shape, jsonTypeOf, recordsIn } from "../../tree/definition/shapes";

function schemaOf(shape: Shape): SchemaObject {
  const type = jsonTypeOf(shape);
  switch (shape.kind) {
    case "text":
      return { type, minLength: shape.min, maxLength: shape.max, pattern: shape.format?.pattern.source };
    case "integer":
    case "number":
      return { type, minimum: shape.min, maximum: shape.max };
    case "flag":
      return { type };
    case "choice":
      return { type, enum: shape.values };
    case "list":
      return { type, items: schemaOf(shape.item), minItems: shape.min, maxItems: shape.max };
    case "map":
      return {
        type,
        additionalProperties: schemaOf(shape.value),
        propertyNames: { pattern: shape.key?.pattern.source, not: { enum: RESERVED_KEYS } },
        minProperties: shape.min,
        maxProperties: shape.max,
      };
    case "record":
      return { $ref: `#/definitions/${shape.name}` };
    case "either":
      // Choosing by type, unlike anyOf, reports only the errors of the form that the user wrote.
      return {
        type: shape.options.map(jsonTypeOf),
        allOf: shape.options.map((option) => ({ if: { type: jsonTypeOf(option) }, then: schemaOf(option) })),
      };
    case "free":
      return {};
  }
}

function definitionOf({ fields }: RecordShape): SchemaObject {
  const entries = Object.entries(fields);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([key, field]) => [key, schemaOf(field.shape)])),
    required: entries.filter(([, field]) => field.required).map(([key]) => key),
    additionalProperties: false,
  };
}

/** The JSON Schema that normalised arguments are validated against, as text. It has a definition for each component. */
export function jsonSchema(): string {
  const records = recordsIn(Object.values(ROOTS));
  return JSON.stringify({
    definitions: Object.fromEntries(records.map((record) => [record.name, definitionOf(record)])),
  });
}
