import type { Store } from "../store";

/** Remembers what was derived from a store until the store is written to or replaced. */
export class RevisionCache<Value> {
  private readonly byStore = new WeakMap<Store, { revision: number; values: Map<string, Value> }>();

  get(store: Store, key: string, derive: () => Value): Value {
    let entry = this.byStore.get(store);
    if (entry?.revision !== store.revision) {
      entry = { revision: store.revision, values: new Map() };
      this.byStore.set(store, entry);
    }
    if (!entry.values.has(key)) entry.values.set(key, derive());
    return entry.values.get(key) as Value;
  }
}
