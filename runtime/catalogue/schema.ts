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
  minItems: 1,
  maxItems,
});

export const texts = (description: string, maxItems: number): Schema => list(description, { type: "string" }, maxItems);

export const object = (required: Record<string, Schema>, optional?: Record<string, Schema>): Schema => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});
