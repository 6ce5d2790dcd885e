/** A value that is not known while the tree is read, such as a Pulumi Output. */
export class Deferred<T> {
  constructor(
    /** The Outputs or promises that it waits for. */
    readonly sources: readonly unknown[],
    /** Computes and checks the value from those of `sources`. */
    readonly settle: (values: unknown[]) => T,
  ) {}
}

export type Later<T> = T | Deferred<T>;

/** `T` once every deferred value in it is known. */
export type Settled<T> =
  T extends Deferred<infer Value>
    ? Settled<Value>
    : T extends (...args: never[]) => unknown
      ? T
      : T extends object
        ? { [Key in keyof T]: Settled<T[Key]> }
        : T;

/** The key of the one entry that stands for a whole map, while a preview does not know that map's keys. */
export const UNKNOWN_ENTRIES = "unknownUntilDeployed";

/** Wraps an Output or a promise. */
export function defer<T>(source: unknown): Deferred<T> {
  return new Deferred([source], ([value]) => value as T);
}

/** Whether a user's value is a Pulumi Output or a promise. */
export function isPending(value: unknown): boolean {
  return value instanceof Promise || (typeof value === "object" && value !== null && "__pulumiOutput" in value);
}

/** Whether a value is a map as YAML, JSON and object literals give it. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === "object" &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof Deferred) &&
    !isPending(value)
  );
}

/** Applies `compute` now if the value is known, and otherwise when it is. */
export function whenKnown<T, U>(value: Later<T>, compute: (known: T) => U): Later<U> {
  if (!(value instanceof Deferred)) return compute(value);
  return new Deferred(value.sources, (values) => compute(value.settle(values)));
}

/** Copies plain data, with every deferred or pending value in it replaced. */
export function replaceDeferred(value: unknown, replace: (deferred: Deferred<unknown>) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Deferred) return replace(value);
  if (isPending(value)) return replace(defer(value));
  if (Array.isArray(value)) return value.map((item) => replaceDeferred(item, replace));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, replaceDeferred(item, replace)]));
}

/** Whether any value in plain data is deferred or pending. Most data has none, and this finds out without copying. */
export function holdsDeferred(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return value instanceof Deferred || isPending(value) || Object.values(value).some(holdsDeferred);
}

/** Turns data with deferred leaves into one deferred value. Data with none is returned as it is. */
export function gather<T>(value: T): Later<Settled<T>> {
  if (!holdsDeferred(value)) return value as Settled<T>;
  const sources: unknown[] = [];
  replaceDeferred(value, (leaf) => leaf.sources.forEach((source) => sources.push(source)));
  if (sources.length === 0) return value as Settled<T>;
  return new Deferred(sources, (values) => {
    let used = 0;
    return replaceDeferred(value, (leaf) =>
      leaf.settle(values.slice(used, (used += leaf.sources.length))),
    ) as Settled<T>;
  });
}
