import type { ErrorObject } from "ajv";
import { ROOTS } from "../definition";
import { RESERVED_KEYS, type Shape, restricts } from "../definition/shapes";
import type { Roots } from "../generated/types";
import { validators } from "../generated/validators";
import { Deferred, isRecord } from "../later";
import { type Path, formatPath } from "../problems";
import type { Site } from "../site";
import { closest, quote, suggest } from "../suggest";
import { type OnDeferred, conform, optionFor } from "./conform";
import { expectation } from "./expectation";

type Container = Record<string | number, unknown>;

/** One step from the root towards a value. */
interface Step {
  container: Container;
  shape: Shape;
  key: string | number;
}

interface Fault {
  steps: Step[];
  message: string;
}

const RUN_TOGETHER = 'has no value. Put ": ", with the space, after each key, and quotes around a value with a comma.';
const wasCut = (key: unknown): boolean => String(key).endsWith("…");

/** Stands for an Output where the value has to be known. It passes no check, so it is reported like any bad value. */
const MISPLACED_OUTPUT = Symbol("misplaced Output");

/**
 * Normalises a component's arguments and validates them against the definition. Bad values are reported and left out,
 * so that what remains has the stated type and can still be checked for faults of meaning.
 * `offered` names the root's keys that a message may suggest.
 */
export function check<Root extends keyof Roots>(
  root: Root,
  value: object,
  site: Site,
  offered?: string[],
): Roots[Root] {
  const onDeferred: OnDeferred = (deferred, shape, leafSite) =>
    shape === undefined
      ? MISPLACED_OUTPUT
      : leafSite.whenKnown(deferred, (known, laterSite) => {
          if (shape.kind !== "list" && (Array.isArray(known) || isRecord(known))) {
            return laterSite.error("is an Output of a list or a map. Write that out, with an Output for each value.");
          }
          const leaf = conform(known, shape, laterSite, onDeferred);
          const alone = leafSite.path.reduceRight(wrap, leaf) as Container;
          const isHere = (path: Path): boolean => leafSite.path.every((key, index) => path[index] === key);
          for (const { steps, message } of faultsIn(root, alone)) {
            if (isHere(pathOf(steps))) laterSite.at(...pathOf(steps).slice(leafSite.path.length)).error(message);
          }
          return leaf;
        });

  const tree = conform(value, ROOTS[root], site, onDeferred) as Container;
  const faults = faultsIn(root, tree, offered);
  for (const { steps, message } of faults) site.at(...pathOf(steps)).error(message);
  for (const { steps } of faults) leaveOut(steps, site);
  return tree as Roots[Root];
}

const pathOf = (steps: Step[]): Path => steps.map((step) => step.key);

function wrap(inner: unknown, key: string | number): unknown {
  return Object.assign(typeof key === "number" ? [] : {}, { [key]: inner });
}

function faultsIn(root: keyof Roots, tree: Container, offered?: string[]): Fault[] {
  const validate = validators[root];
  if (validate(tree)) return [];
  const faults = new Map<string, Fault>();
  for (const error of validate.errors ?? []) {
    const fault = explain(error, tree, ROOTS[root], offered);
    if (fault && !faults.has(formatPath(pathOf(fault.steps)))) faults.set(formatPath(pathOf(fault.steps)), fault);
  }
  return [...faults.values()];
}

function explain(error: ErrorObject, tree: Container, root: Shape, offered?: string[]): Fault | undefined {
  // These two only repeat that a part of them failed.
  if (error.keyword === "if" || error.keyword === "propertyNames") return undefined;
  const steps: Step[] = [];
  let value: unknown = tree;
  let shape = root;
  for (const token of error.instancePath.split("/").slice(1)) {
    const key = Array.isArray(value) ? Number(token) : token.replaceAll("~1", "/").replaceAll("~0", "~");
    steps.push({ container: value as Container, shape, key });
    value = (value as Container)[key];
    if (value instanceof Deferred) return undefined;
    shape = shapeOfPart(shape, key, value);
  }
  const inside = (key: string, message: string): Fault => ({
    steps: [...steps, { container: value as Container, shape, key }],
    message: wasCut(key) ? RUN_TOGETHER : message,
  });

  if (value === null && wasCut(steps.at(-1)?.key)) return { steps, message: RUN_TOGETHER };
  if (value === MISPLACED_OUTPUT) {
    return { steps, message: "must be a plain value, because it decides what is created. Only leaves may be Outputs." };
  }
  if (value === null && restricts(shape)) {
    return { steps, message: "has nothing under it. Fill it in or, to lift this restriction, remove the key." };
  }
  if (shape.kind === "map" && error.propertyName !== undefined) {
    const isReserved = RESERVED_KEYS.includes(error.propertyName);
    const fault = isReserved ? "is a word that JavaScript reserves" : `must be ${shape.key?.expected}`;
    return inside(error.propertyName, `this key ${fault}. Rename it.`);
  }
  if (shape.kind === "record" && error.keyword === "additionalProperties") {
    const key = String(error.params.additionalProperty);
    const keys = (shape === root && offered) || Object.keys(shape.fields);
    return inside(key, `unknown key ${quote(key)}. ${suggest(key, keys)}`);
  }
  if (shape.kind === "record" && error.keyword === "required") {
    const key = String(error.params.missingProperty);
    return inside(key, `is required. Add it: ${shape.fields[key]?.doc}`);
  }
  const meant = shape.kind === "choice" && typeof value === "string" ? closest(value, shape.values) : undefined;
  return { steps, message: `must be ${expectation(shape)}.${meant ? ` Did you mean ${quote(meant)}?` : ""}` };
}

function shapeOfPart(shape: Shape, key: string | number, value: unknown): Shape {
  const declared =
    shape.kind === "record"
      ? shape.fields[key]?.shape
      : shape.kind === "list"
        ? shape.item
        : shape.kind === "map"
          ? shape.value
          : shape;
  return (declared?.kind === "either" ? optionFor(declared, value) : undefined) ?? declared ?? shape;
}

/** Drops a bad value, along with whatever cannot stand without it. A map keeps the key, so references still hold. */
function leaveOut(steps: Step[], site: Site): void {
  const canGo = ({ shape, key }: Step): boolean =>
    shape.kind === "map" || (shape.kind === "record" && !shape.fields[key]?.required);
  const last = steps.findLastIndex(canGo);
  const step = steps[last];
  if (!step) return;
  Object.defineProperty(step.container, step.key, { value: undefined });
  const path = pathOf(steps.slice(0, last + 1));
  for (const explained of [path, path.slice(0, -1)]) site.report.explained.add(formatPath(explained));
}
