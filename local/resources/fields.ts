import type { Properties } from "../store";
import { isObject, UNKNOWN } from "../values/wire";

/** Says what is wrong with a value, without repeating it: it may be a secret. */
export type Constraint = (value: unknown) => string | undefined;

/** Constraints by dotted path, in which `*` stands for every item of a list or map. */
export type Fields = Record<string, Constraint>;

export interface Violation {
  path: string;
  reason: string;
}

export function matches(pattern: RegExp): Constraint {
  return (value) => (typeof value === "string" && pattern.test(value) ? undefined : `must match ${pattern.source}`);
}

/** Bounds the characters of a text, the items of a list or the entries of a map. */
export function size(min: number, max: number): Constraint {
  return (value) => {
    const [found, unit] =
      typeof value === "string" ? [[...value].length, "characters"] : [Object.keys(value as object).length, "items"];
    return found >= min && found <= max ? undefined : `must have ${min} to ${max} ${unit}, not ${found}`;
  };
}

export function between(min: number, max: number): Constraint {
  return (value) =>
    typeof value === "number" && value >= min && value <= max ? undefined : `must be from ${min} to ${max}`;
}

export function oneOf(...allowed: unknown[]): Constraint {
  return (value) => (allowed.includes(value) ? undefined : `must be one of ${allowed.join(", ")}`);
}

export function all(...constraints: Constraint[]): Constraint {
  return (value) => constraints.map((constraint) => constraint(value)).find(Boolean);
}

export function keys(constraint: Constraint): Constraint {
  return (value) => {
    const reason = Object.keys(value as object)
      .map(constraint)
      .find(Boolean);
    return reason && `has a key that ${reason}`;
  };
}

export function has(...properties: string[]): Constraint {
  return (value) => {
    const missing = properties.filter((property) => (value as Properties)[property] === undefined);
    return missing.length > 0 ? `must have ${missing.join(" and ")}` : undefined;
  };
}

export function exactlyOne(...properties: string[]): Constraint {
  return (value) =>
    properties.filter((property) => (value as Properties)[property] !== undefined).length === 1
      ? undefined
      : `must have exactly one of ${properties.join(", ")}`;
}

/** The same constraints, on the properties of a nested object. */
export function under(prefix: string, fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([path, constraint]) => [`${prefix}.${path}`, constraint]));
}

/** Values that are absent or not yet known break no constraint. */
export function violationsOf(inputs: Properties, fields: Fields): Violation[] {
  const violations: Violation[] = [];
  const visit = (value: unknown, [step, ...rest]: string[], path: string, constraint: Constraint): void => {
    if (value === undefined || value === UNKNOWN) return;
    if (step === undefined) {
      const reason = constraint(value);
      if (reason) violations.push({ path: path.slice(1), reason });
    } else if (isObject(value) || Array.isArray(value)) {
      for (const key of step === "*" ? Object.keys(value) : [step]) {
        visit((value as Properties)[key], rest, `${path}.${key}`, constraint);
      }
    }
  };
  for (const [path, constraint] of Object.entries(fields)) visit(inputs, path.split("."), "", constraint);
  return violations;
}

const TAG_TEXT = /^[\p{L}\p{Z}\p{N}_.:/=+\-@]*$/u;

export const TAGS: Fields = {
  tags: all(size(0, 50), keys(all(size(1, 128), matches(TAG_TEXT), matches(/^(?!aws:)/i)))),
  "tags.*": all(size(0, 256), matches(TAG_TEXT)),
};
