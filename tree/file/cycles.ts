import { Deferred } from "../later";
import { Site } from "../site";
import type { Tree } from "../tree";
import type { EntrySection, Generated, Lookup } from "./lookups";
import { isContainer } from "./node";

/** What the specs of all entries have in common. */
interface Entry {
  key: string;
  site?: Site;
  role?: object;
  memory?: object;
  tools?: object[];
}

/** One thing that must exist first, and the reference that asks for it, if it is one. */
interface Need {
  on: object;
  lookup?: Lookup;
}

const entriesOf = (tree: Tree, section: EntrySection): readonly Entry[] =>
  tree[section === "memory" ? "memories" : section];

const MAX_CHAIN = 1000;

const SECTIONS: EntrySection[] = ["functions", "gateways", "agents", "memory", "browsers", "codeInterpreters"];

/** Refuses references between resources that no order of creation can satisfy. Pulumi would wait on them forever. */
export function refuseCycles(tree: Tree, lookups: Lookup[]): void {
  const references = new Map<unknown, Lookup>(
    lookups.filter(({ request }) => request.kind === "resource").map((lookup) => [lookup.answer, lookup]),
  );
  if (references.size === 0) return;
  const byKey = new Map(SECTIONS.map((name) => [name, new Map(entriesOf(tree, name).map((it) => [it.key, it]))]));
  const entries = new Set<unknown>([...byKey.values()].flatMap((section) => [...section.values()]));
  const parts = new Map<Lookup, object>();

  /** The data whose values the named resource waits for. A role is created before its policies. */
  function dataOf({ section, key, part }: Generated): object {
    const entry = byKey.get(section)?.get(key);
    const roleOf = (owner?: { role?: object }): object => ({
      ...owner?.role,
      statements: undefined,
      managedPolicies: undefined,
    });
    if (part?.kind === "role") return roleOf(entry);
    if (part?.kind === "memoryRole") return roleOf(entry?.memory);
    if (part?.kind === "memory") return entry?.memory ?? {};
    return part?.kind === "target" ? [entry, entry?.tools] : (entry ?? {});
  }

  function collect(value: unknown, needs: Need[], followsLinks: boolean): void {
    if (value instanceof Deferred) {
      for (const lookup of value.sources.flatMap((source) => references.get(source) ?? [])) {
        if (!parts.has(lookup)) parts.set(lookup, dataOf(lookup.request as Generated));
        needs.push({ on: parts.get(lookup) as object, lookup });
      }
    } else if (entries.has(value)) {
      if (followsLinks) needs.push({ on: value as object });
    } else if (isContainer(value) && !(value instanceof Site)) {
      for (const part of Object.values(value)) collect(part, needs, followsLinks);
    }
  }

  const finished = new Set<object>();
  const trail: Need[] = [];
  function visit(need: Need): void {
    const start = trail.findIndex(({ on }) => on === need.on);
    if (start >= 0) return reportCycle([...trail.slice(start + 1), need]);
    if (finished.has(need.on)) return;
    if (trail.length > MAX_CHAIN && need.lookup) {
      return need.lookup.site?.error(
        `ends a chain of over ${MAX_CHAIN} resources that wait for each other. Shorten it.`,
      );
    }
    const needs: Need[] = [];
    // A gateway is created before its targets, and is granted its tools' functions by name.
    for (const [key, value] of Object.entries(need.on)) collect(value, needs, key !== "tools");
    trail.push(need);
    for (const next of needs) visit(next);
    trail.pop();
    finished.add(need.on);
  }
  for (const entry of entries) visit({ on: entry as object });
}

function reportCycle(cycle: Need[]): void {
  const names = cycle.flatMap(({ on }) => (on as Entry).site?.problem("error", "").path ?? []);
  const circle = [...names, names[0]].join(" → ");
  cycle
    .findLast(({ lookup }) => lookup)
    ?.lookup?.site?.error(
      `makes a cycle${names.length > 0 ? ` (${circle})` : ""}: each would have to exist before the other. Remove one reference.`,
    );
}
