import type { SchemaObject } from "ajv";
import { ROOTS } from "../../tree/definition";
import { type RecordShape, type Shape, jsonTypeOf, recordsIn } from "../../tree/definition/shapes";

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
        // Pulumi's serialiser would drop a key named __proto__.
        propertyNames: { pattern: shape.key?.pattern.source, not: { const: "__proto__" } },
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

function definitionOf({ doc, fields }: RecordShape): SchemaObject {
  const entries = Object.entries(fields);
  return {
    type: "object",
    description: doc,
    properties: Object.fromEntries(
      entries.map(([key, field]) => [
        key,
        { ...schemaOf(field.shape), description: field.doc, default: field.default },
      ]),
    ),
    required: entries.filter(([, field]) => field.required).map(([key]) => key),
    additionalProperties: false,
  };
}

/** The JSON Schema of a tree file, as text. Its definitions include the arguments of each component. */
export function jsonSchema(): string {
  const definitions = Object.fromEntries(
    recordsIn(Object.values(ROOTS)).map((record) => [record.name, definitionOf(record)]),
  );
  const properties = { functions: definitions.Ai?.properties.functions, ai: schemaOf(ROOTS.Ai) };
  const header = { $schema: "http://json-schema.org/draft-07/schema#", title: "An ai tree file" };
  return JSON.stringify({ ...header, type: "object", properties, required: ["ai"], definitions }, null, 2);
}
