import { unescape } from "node:querystring";
import jsonpointer from "jsonpointer";
import { isRecord } from "../../later";
import { MAX_DEPTH } from "../../limits";
import { formatPath } from "../../problems";
import type { Site } from "../../site";
import { quote } from "../../suggest";
import { MAX_DOCUMENT_BYTES } from "../api-document";

const MAX_STEPS = 500_000;

/** Thrown when tools outgrow the limits, as a few `$ref`s that each use the next one twice can. */
export class TooLarge extends Error {}

/** Bounds the work done for all the tools of a target, and reports each fault of a shared definition once. */
export class Expansion {
  private steps = 0;
  private characters = 0;
  private readonly reported = new Set<string>();

  spend(steps: number, characters = 0): void {
    this.steps += steps;
    this.characters += characters;
    if (this.steps > MAX_STEPS || this.characters > MAX_DOCUMENT_BYTES) throw new TooLarge();
  }

  isNew(site: Site, message: string): boolean {
    const key = `${formatPath(site.path)} ${message}`;
    return !this.reported.has(key) && Boolean(this.reported.add(key));
  }
}

/** A value within a schema, and the way by which it was reached. */
export class Part {
  private readonly root: Part;
  private readonly depth: number;

  constructor(
    readonly value: unknown,
    readonly expansion: Expansion,
    /** A site costs as much as its depth, and most parts never need one. */
    readonly place: () => Site,
    /** The key under which it stands or, for the root, "input" or "output". */
    readonly name: string,
    private readonly parent?: Part | undefined,
  ) {
    this.root = parent?.root ?? this;
    this.depth = parent ? parent.depth + 1 : 0;
    expansion.spend(1);
  }

  get isRoot(): boolean {
    return this.root === this;
  }

  /** A model sends these values, so allowing it fewer than the schema does is safe. */
  get isArgument(): boolean {
    return this.root.name === "input" && !this.isRoot;
  }

  at(step: string | number): Part {
    const value = (this.value as Record<string | number, unknown>)[step];
    return new Part(value, this.expansion, () => this.place().at(step), String(step), this);
  }

  /** The items of a list, or the entries of a map in the order of their keys. */
  children(): Part[] {
    if (Array.isArray(this.value)) return Array.from(this.value, (_, index) => this.at(index));
    const keys = isRecord(this.value) ? Object.keys(this.value).sort() : [];
    return keys.map((key) => this.at(key)).filter(({ value }) => value !== undefined);
  }

  error(message: string): undefined {
    if (this.expansion.isNew(this.place(), message)) this.place().error(message);
  }

  warn(message: string): void {
    if (this.expansion.isNew(this.place(), message)) this.place().warn(message);
  }

  /** The schema that this `$ref` names. */
  follow(): Part | undefined {
    const { value, root } = this;
    if (typeof value !== "string" || !/^#(\/|$)/.test(value)) {
      return this.error('must point into this schema, as "#/$defs/Name" does. Copy the definition into $defs.');
    }
    // Generators differ on whether they percent-encode a pointer, and this takes both.
    const pointer = unescape(value.slice(1));
    const target: unknown = jsonpointer.get(root.value as object, pointer);
    if (!isRecord(target) && typeof target !== "boolean") {
      return this.error(`${quote(value)} names no schema. Check the name; "#" is this tool's own schema.`);
    }
    if (this.isWithin(target)) {
      return this.error(
        `${quote(value)} contains itself, and AWS takes no recursive schema. Write out the levels that you need, ` +
          "or use {type: object} here and describe it.",
      );
    }
    if (this.depth > 2 * MAX_DEPTH) return this.error(`leads more than ${MAX_DEPTH} levels deep. Flatten the schema.`);
    const steps = pointer.split("/").slice(1);
    return new Part(target, this.expansion, () => root.place().at(...steps), steps.at(-1) ?? "", this);
  }

  /** This value with sorted keys and, if it is a schema, with its `$ref`s inlined. */
  plain(isSchema: boolean): unknown {
    const { value } = this;
    this.expansion.spend(0, typeof value === "string" ? value.length : 0);
    if (Array.isArray(value)) return this.children().map((item) => item.plain(isSchema));
    if (!isRecord(value)) return value;
    const entries = this.children().flatMap((child): [string, unknown][] => {
      this.expansion.spend(0, child.name.length);
      if (isSchema && child.name === "$ref" && typeof child.value === "string") {
        return Object.entries(child.follow()?.plain(true) ?? {});
      }
      const isData = this.name !== "properties" && ["const", "default", "enum", "examples"].includes(child.name);
      return [[child.name, child.plain(isSchema && !isData)]];
    });
    return Object.fromEntries(entries);
  }

  private isWithin(value: unknown): boolean {
    return this.value === value || (this.parent?.isWithin(value) ?? false);
  }
}
