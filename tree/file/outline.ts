import { Deferred, isRecord } from "../later";
import { intrinsicIn } from "./intrinsics";
import type { Node } from "./node";
import type { Resolver } from "./resolver";

/** Reads the structure of a file, following only the variables on the way. */
export class Outline {
  /** What the file holds that is not deployed. */
  readonly ignored: { node: Node; meant?: string }[] = [];

  constructor(readonly resolver: Resolver) {}

  /** The node under these keys, if it has a value. */
  at(node: Node | undefined, ...keys: string[]): Node | undefined {
    const found = node && keys.reduce((parent, key) => this.resolver.peek(parent).child(key), node);
    return found?.value === undefined || found.value === null ? undefined : found;
  }

  valueOf(node: Node | undefined): unknown {
    return node && this.resolver.peek(node).value;
  }

  isMap(node: Node | undefined): boolean {
    const value = this.valueOf(node);
    return isRecord(value) && !intrinsicIn(value);
  }

  entries(node: Node | undefined): [string, Node][] {
    if (!node || !this.isMap(node)) return [];
    const map = this.resolver.peek(node);
    return Object.keys(map.value as object).map((key) => [key, map.child(key)]);
  }

  /** A single item counts as a list of one. */
  items(node: Node | undefined): Node[] {
    if (!node) return [];
    const list = this.resolver.peek(node);
    if (Array.isArray(list.value)) return list.value.map((_, index) => list.child(index));
    return list.value === undefined ? [] : [node];
  }

  /** A value as text, if it is a single one that is known now. */
  word(node: Node | undefined): string | undefined {
    const value = node && this.resolver.resolveOrReport(node);
    return value === undefined || value instanceof Deferred || typeof value === "object" ? undefined : String(value);
  }

  /** Serverless also takes `functions` as a list of maps, one for each included file. */
  functions(root: Node): [string, Node][] {
    return this.items(this.at(root, "functions")).flatMap((map) => this.entries(map));
  }

  /** Maps as one, the later winning. If one is no map, it is returned, for validation to refuse. */
  merged(...layers: (Node | undefined)[]): Node | undefined {
    const present = layers.filter((layer): layer is Node => this.valueOf(layer) !== undefined);
    const odd = present.find((layer) => !this.isMap(layer));
    return odd ?? present.at(-1)?.composed(Object.fromEntries(present.flatMap((layer) => this.entries(layer))));
  }

  /** Lists as one. */
  chained(...lists: (Node | undefined)[]): Node | undefined {
    const items = lists.flatMap((list) => this.items(list));
    return items.length > 0 ? lists.findLast((list) => list)?.composed(items) : undefined;
  }

  /** A map with some of its entries replaced or, where there is no node, removed. */
  changed(node: Node, changes: Record<string, Node | undefined>): Node {
    return this.resolver.peek(node).composed({ ...Object.fromEntries(this.entries(node)), ...changes });
  }

  error(node: Node, message: string): undefined {
    return this.resolver.siteOf(node).error(message);
  }
}
