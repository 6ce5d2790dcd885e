import type { Shape } from "../definition/shapes";

function amount(min: number | undefined, max: number | undefined, unit: string): string {
  if (max === undefined) return min ? ` of at least ${min} ${unit}${min === 1 ? "" : "s"}` : "";
  return min ? ` of ${min} to ${max} ${unit}s` : ` of up to ${max} ${unit}s`;
}

/** What a value of this shape must be, in words that complete "must be …". */
export function expectation(shape: Shape): string {
  switch (shape.kind) {
    case "text":
      if (!shape.format) return `text${amount(shape.min, shape.max, "character")}`;
      return shape.max ? `${shape.format.expected} (up to ${shape.max} characters)` : shape.format.expected;
    case "integer":
    case "number": {
      const noun = shape.kind === "integer" ? "a whole number" : "a number";
      if (shape.min === undefined) return noun;
      return shape.max === undefined ? `${noun} of at least ${shape.min}` : `${noun} from ${shape.min} to ${shape.max}`;
    }
    case "flag":
      return "true or false";
    case "choice":
      return shape.values.length === 1 ? shape.values.join() : `one of ${shape.values.join(", ")}`;
    case "list":
      return `a list${amount(shape.min, shape.max, "item")}`;
    case "map":
      return `a map${amount(shape.min, shape.max, "key")}`;
    case "record":
      return `a map with keys from ${Object.keys(shape.fields).join(", ")}`;
    case "either":
      return shape.options.map(expectation).join(", or ");
    case "free":
      return "any data";
  }
}
