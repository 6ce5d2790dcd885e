import { plural } from "../../problems";
import { quote } from "../../suggest";
import type { Bundled } from "./bundle";
import { leaveOut } from "./restrictions";
import type { Usage } from "./schemas";

const MOST_NAMED = 10;

function reachedFrom(usages: readonly Usage[]): Usage[] {
  const reached = new Set(usages);
  for (const usage of reached) for (const component of usage.components) reached.add(component);
  return [...reached];
}

/** A union in a request is refused, because a model could not tell what to send. One in a response is left open. */
export function checkUnions(operations: readonly Bundled[], shared: readonly Usage[]): void {
  const all = [...shared, ...operations.flatMap(({ request, response }) => [request, response])];
  const unions = new Map(
    all.flatMap((usage) => usage.unions).map(({ value, site }) => [value, { site, senders: new Set<string>() }]),
  );
  if (unions.size === 0) return;
  for (const { name, request } of operations) {
    for (const usage of reachedFrom([request])) {
      for (const { value } of usage.unions) unions.get(value)?.senders.add(name);
    }
  }
  for (const { site, senders } of unions.values()) {
    if (senders.size === 0) continue;
    const patterns = [...senders].slice(0, MOST_NAMED).map((name) => quote(`!${name}`));
    const more = senders.size > MOST_NAMED ? ` and ${senders.size - MOST_NAMED} more` : "";
    site.error(
      "is a union of different shapes, which AWS does not take. Make it one shape, or leave out what sends it with " +
        `${patterns.join(", ")}${more} in operations.`,
    );
  }
  const open = [...unions.values()].filter(({ senders }) => senders.size === 0);
  open[0]?.site.warn(
    `AWS takes no unions, so responses are left undescribed at ${plural(open.length, "place")}, starting here. Calls are not affected.`,
  );
}

/** Warns of the first operation that takes a schema which contains itself. */
export function checkRecursion(operations: readonly Bundled[]): void {
  const reached = reachedFrom(operations.map(({ request }) => request));
  const pending = new Map(reached.map((usage) => [usage, new Set<Usage>(usage.components)]));
  const users = new Map<Usage, Usage[]>(reached.map((usage) => [usage, []]));
  for (const usage of reached) for (const component of usage.components) users.get(component)?.push(usage);
  // A schema is finite once all that it refers to are. Those in a cycle, or above one, never get there.
  const finite = new Set(reached.filter((usage) => usage.components.size === 0));
  for (const usage of finite) {
    for (const user of users.get(usage) ?? []) {
      pending.get(user)?.delete(usage);
      if (pending.get(user)?.size === 0) finite.add(user);
    }
  }
  const operation = operations.find(({ request }) => !finite.has(request));
  operation?.node.site.warn(
    `takes a schema that contains itself, which AWS may refuse. If it does, ${leaveOut(operation)}.`,
  );
}
