import { unescape } from "node:querystring";
import { isRecord } from "../../later";
import type { Site } from "../../site";
import { quote } from "../../suggest";

export type Json = Record<string, unknown>;

/** What is looked up once for a whole spec, so that a fault is also reported once. */
interface Shared {
  /** By absolute path. */
  files: Map<string, Node | undefined>;
  /** By the object that holds the `$ref`. */
  targets: Map<unknown, Node | undefined>;
}

/** A value in a spec, with where it stands and the file that its `$ref`s start from. */
export class Node {
  private readonly root: Node;

  private constructor(
    readonly value: unknown,
    readonly site: Site,
    private readonly shared: Shared,
    root?: Node,
  ) {
    this.root = root ?? this;
  }

  static ofSpec(value: unknown, site: Site, file?: string): Node {
    const node = new Node(value, site, { files: new Map(), targets: new Map() });
    if (file) node.shared.files.set(file, node);
    return node;
  }

  /** Its entries, if it is a map. */
  get fields(): Json {
    return isRecord(this.value) ? this.value : {};
  }

  at(key: string | number): Node {
    const holder = Array.isArray(this.value) ? this.value : this.fields;
    const value = Object.hasOwn(holder, key) ? (holder as Json)[key] : undefined;
    return new Node(value, this.site.at(key), this.shared, this.root);
  }

  hasAny(keys: ReadonlySet<string>): boolean {
    return Object.keys(this.fields).some((key) => keys.has(key));
  }

  items(): Node[] {
    return Array.isArray(this.value) ? this.value.map((_item, index) => this.at(index)) : [];
  }

  entries(): [string, Node][] {
    return Object.keys(this.fields).map((key) => [key, this.at(key)]);
  }

  /** A value that is meant as text. */
  asWritten(): unknown {
    if (typeof this.value === "number") return this.site.asWritten(this.value);
    return typeof this.value === "boolean" ? String(this.value) : (this.value ?? undefined);
  }

  /** What its `$ref` points to. Nothing if that is at fault. */
  target(): Node | undefined {
    const { targets } = this.shared;
    if (!targets.has(this.value)) targets.set(this.value, this.follow());
    return targets.get(this.value);
  }

  private follow(): Node | undefined {
    const { value: reference, site } = this.at("$ref");
    if (typeof reference !== "string")
      return site.error("must be text, such as '#/components/schemas/Pet', in quotes.");
    if (/^([a-z][a-z0-9+.-]+:|\/\/)/i.test(reference)) {
      return site.error("is a remote $ref, and those are never fetched. Save the document and refer to that file.");
    }
    const [file = "", pointer = ""] = reference.split("#").map((part) => unescape(part));
    let node = file === "" ? this.root : this.open(file, site);
    if (!node) return undefined;
    for (const token of pointer.split("/").slice(1)) {
      if (node.value === undefined) break;
      node = node.at(Array.isArray(node.value) ? Number(token) : token.replaceAll("~1", "/").replaceAll("~0", "~"));
    }
    if (node.value !== undefined && /^(\/|$)/.test(pointer)) return node;
    return site.error(`${quote(reference)} points to nothing. Check the path after the #.`);
  }

  /** The end of its chain of `$ref`s, which is itself if it has none. */
  resolved(): Node | undefined {
    return endOfChain(this);
  }

  private open(file: string, site: Site): Node | undefined {
    const absolute = site.resolve(file);
    if (!this.shared.files.has(absolute)) {
      const document = site.readDocument(file);
      this.shared.files.set(absolute, document && new Node(document.value, document.site, this.shared));
    }
    return this.shared.files.get(absolute);
  }
}

function endOfChain(start: Node): Node | undefined {
  const seen = new Set<unknown>();
  let node: Node | undefined = start;
  while (node && "$ref" in node.fields) {
    if (seen.has(node.value))
      return start.site.error("has a $ref that leads back to itself. Point it to a definition.");
    seen.add(node.value);
    node = node.target();
  }
  return node;
}

/** The keys whose null is a value. Generators write it for any other that is not set. */
const DATA_KEYS = ["default", "const", "example"];

/** The listed fields that an object has, in the list's order. Most objects have far fewer keys than the list. */
export function pick(fields: Json, keys: readonly string[]): Json {
  const own = Object.keys(fields);
  const picked: [string, unknown][] = [];
  for (const key of keys) {
    const value = own.includes(key) ? fields[key] : undefined;
    if (value !== undefined && (value !== null || DATA_KEYS.includes(key))) picked.push([key, value]);
  }
  return Object.fromEntries(picked);
}
