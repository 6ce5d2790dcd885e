import { matchesWildcards } from "./wildcards";

/** The condition keys of a request, such as `aws:SourceArn`. Their letter case does not matter. */
export type RequestContext = Record<string, string | string[] | undefined>;

/** A statement's `Condition`: operator, then key, then the values of which one must match. */
export type Conditions = Record<string, Record<string, unknown>>;

type Comparison = (expected: string, actual: string) => boolean;

const equalsIgnoringCase: Comparison = (expected, actual) => expected.toLowerCase() === actual.toLowerCase();

/** Each negated operator is its counterpart here with `Not` inside its name. */
const COMPARISONS = new Map<string, Comparison>([
  ["StringEquals", (expected, actual) => expected === actual],
  ["StringEqualsIgnoreCase", equalsIgnoringCase],
  ["StringLike", matchesWildcards],
  ["ArnEquals", matchesWildcards],
  ["ArnLike", matchesWildcards],
  ["Bool", equalsIgnoringCase],
  ["NumericEquals", (expected, actual) => Number(actual) === Number(expected)],
  ["NumericLessThan", (expected, actual) => Number(actual) < Number(expected)],
  ["NumericLessThanEquals", (expected, actual) => Number(actual) <= Number(expected)],
  ["NumericGreaterThan", (expected, actual) => Number(actual) > Number(expected)],
  ["NumericGreaterThanEquals", (expected, actual) => Number(actual) >= Number(expected)],
]);

/** Whether every condition holds. One whose operator is not simulated counts as `whenUnknown`. */
export function conditionsHold(conditions: Conditions, context: RequestContext, whenUnknown: boolean): boolean {
  const valuesOf = (key: string): string[] =>
    [Object.entries(context).findLast(([name]) => equalsIgnoringCase(name, key))?.[1] ?? []].flat();
  return Object.entries(conditions).every(([operator, keys]) =>
    Object.entries(keys).every(
      ([key, expected]) => holds(operator, [expected].flat().map(String), valuesOf(key)) ?? whenUnknown,
    ),
  );
}

function holds(operator: string, expected: string[], actual: string[]): boolean | undefined {
  if (operator === "Null") return expected.includes(String(actual.length === 0));
  const [, quantifier, name = "", ifExists] =
    /^(?:(ForAllValues|ForAnyValue):)?(.*?)(IfExists)?$/s.exec(operator) ?? [];
  const compare = COMPARISONS.get(name.replace("Not", ""));
  if (!compare) return undefined;
  if (ifExists && actual.length === 0) return true;
  const negated = name.includes("Not");
  const passes = (value: string): boolean => expected.some((candidate) => compare(candidate, value)) !== negated;
  return (quantifier ? quantifier === "ForAllValues" : negated) ? actual.every(passes) : actual.some(passes);
}
