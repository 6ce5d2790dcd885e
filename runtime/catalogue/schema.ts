/** The part of JSON Schema in which the tools' arguments are described. */
export interface Schema {
  type: "string" | "integer" | "number" | "boolean" | "array" | "object";
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  enum?: string[];
  default?: string | number | boolean;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  minItems?: number;
  maxItems?: number;
}

type Typed = (description: string, more?: Partial<Schema>) => Schema;

export const text: Typed = (description, more) => ({ type: "string", description, ...more });
export const integer: Typed = (description, more) => ({ type: "integer", description, ...more });
export const number: Typed = (description, more) => ({ type: "number", description, ...more });
export const flag: Typed = (description, more) => ({ type: "boolean", description, ...more });

export const list = (description: string, items: Schema, maxItems: number): Schema => ({
  type: "array",
  description,
  items,
  maxItems,
});

export const texts = (description: string, maxItems: number): Schema => list(description, { type: "string" }, maxItems);

/** A list that is required cannot be empty. Models often send an empty one for a list that is not. */
export function object(required: Record<string, Schema>, optional?: Record<string, Schema>): Schema {
  const filled = Object.entries(required).map(([name, schema]) => [
    name,
    schema.items ? { ...schema, minItems: 1 } : schema,
  ]);
  return {
    type: "object",
    properties: { ...Object.fromEntries(filled), ...optional },
    required: Object.keys(required),
  };
}
