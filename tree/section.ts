import type { Site } from "./site";
import { quote } from "./suggest";

/** A map's entries in the order of their keys, which is the only order that every language preserves. */
export function sortedEntries<Value>(map: Readonly<Record<string, Value | undefined>> = {}): [string, Value][] {
  const entries = Object.entries(map).filter((entry): entry is [string, Value] => entry[1] !== undefined);
  return entries.sort(([left], [right]) => (left < right ? -1 : 1));
}

/** The entries under one top-level key, which others refer to by key. Each is read once, when first needed. */
export class Section<Spec> {
  readonly keys: readonly string[];
  private readonly readers = new Map<string, () => Spec | undefined>();
  private readonly specs = new Map<string, Spec | undefined>();
  private readonly reading = new Set<string>();

  private constructor(
    private readonly name: string,
    keys: string[],
  ) {
    this.keys = keys.sort();
  }

  static of<Entry, Spec>(
    site: Site,
    entries: Readonly<Record<string, Entry>> | undefined,
    read: (entry: Entry, key: string, site: Site) => Spec | undefined,
  ): Section<Spec> {
    const section = new Section<Spec>(String(site.path.at(-1)), Object.keys(entries ?? {}));
    for (const [key, entry] of Object.entries(entries ?? {})) {
      // An entry that failed validation is still declared.
      section.readers.set(key, () => (entry === undefined ? undefined : read(entry, key, site.at(key))));
    }
    return section;
  }

  /** The entry that a reference at `site` names. Nothing if the reference or the entry is at fault. */
  find(key: string, site: Site): Spec | undefined {
    if (!this.readers.has(key))
      return site.error(`${quote(key)} is not a key of ${this.name}. ${site.suggest(key, this.keys)}`);
    if (this.reading.has(key))
      return site.error(`${quote(key)} leads back here, which makes a cycle. Remove one link of it.`);
    return this.read(key);
  }

  all(): Spec[] {
    return this.keys.flatMap((key) => this.read(key) ?? []);
  }

  private read(key: string): Spec | undefined {
    if (!this.specs.has(key)) {
      this.reading.add(key);
      this.specs.set(key, this.readers.get(key)?.());
      this.reading.delete(key);
    }
    return this.specs.get(key);
  }
}
