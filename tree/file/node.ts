import type { Document } from "../document";
import { isRecord } from "../later";
import type { Path } from "../problems";
import type { Origin } from "../site";

/** Only written text holds variables. What came from the environment is kept apart, since it may be a secret. */
type Provenance = "written" | "computed" | "environment";

/** A value of a tree file, or of a file that it includes, with the place where it was written. */
export class Node {
  private children?: Map<string, Node>;

  constructor(
    /** A map or list that was put together from several places holds their nodes. */
    readonly value: unknown,
    readonly source: { file: string; document: Document },
    readonly path: Path = [],
    readonly provenance: Provenance = "written",
    /** How a number was written, where that was inside a variable. */
    private readonly digits?: string | undefined,
  ) {}

  /** Absent parts have nodes too, so that a fault can be reported there. */
  child(key: string | number): Node {
    let child = (this.children ??= new Map()).get(String(key));
    if (child) return child;
    const { value } = this;
    const held = isContainer(value) && Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
    const step = Array.isArray(value) ? Number(key) : key;
    child = held instanceof Node ? held : new Node(held, this.source, [...this.path, step], this.provenance);
    this.children.set(String(key), child);
    return child;
  }

  /** Another value at the same place. */
  holding(value: unknown, provenance: Provenance = "computed"): Node {
    return new Node(value, this.source, this.path, provenance);
  }

  /** The value of a fallback, such as `1.10`, at the same place. */
  holdingJson(text: string): Node {
    return new Node(JSON.parse(text) ?? undefined, this.source, this.path, "computed", text.trim());
  }

  /** A map or list of other nodes, at this place. */
  composed(parts: Record<string, Node | undefined> | Node[]): Node {
    const present = Array.isArray(parts) ? parts : Object.fromEntries(Object.entries(parts).filter(([, part]) => part));
    return this.holding(present, "written");
  }

  get place(): ReturnType<Origin["locate"]> {
    const position = this.source.document.positionOf(this.path);
    return { ...position, written: this.digits ?? position.written, path: this.path, file: this.source.file };
  }
}

export const isContainer = (value: unknown): value is object => Array.isArray(value) || isRecord(value);
