import { UnknownValueError } from "@pulumi/policy";

/** Ends a check that cannot be decided. The message says why. */
export class Undecided extends Error {}

const UNKNOWN = Symbol("unknown");

/** A place in a resource's properties. Walking to it is always safe; reading it when it is unknown is `Undecided`. */
export class Value {
  constructor(
    private readonly content: unknown,
    /** The keys that lead here, or to the unknown value that hides this one. */
    readonly path: readonly string[] = [],
  ) {}

  get isUnknown(): boolean {
    return this.content === UNKNOWN;
  }

  /** False when it is left out, and while that cannot be told. */
  get isGiven(): boolean {
    return !this.isUnknown && this.content !== undefined && this.content !== null;
  }

  /** The text, for callers that can do without it. */
  get knownText(): string | undefined {
    return typeof this.content === "string" ? this.content : undefined;
  }

  /** Follows a path such as `a.b`. Of several, which are the providers' spellings, it takes the one that is set. */
  at(...paths: string[]): Value {
    const found = paths.map((path) => path.split(".").reduce((value: Value, key) => value.child(key), this));
    return found.find((value) => value.isGiven || value.isUnknown) ?? new Value(undefined);
  }

  exists(): boolean {
    this.read();
    return this.isGiven;
  }

  text(): string | undefined {
    this.read();
    return this.knownText;
  }

  isTrue(): boolean {
    return this.read() === true;
  }

  /** The members of a list. As in IAM, a single value is a list of one; so is a list that is unknown. */
  items(): Value[] {
    if (Array.isArray(this.content)) return this.entries().map(([, item]) => item);
    return this.isGiven || this.isUnknown ? [this] : [];
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  entries(): [key: string, value: Value][] {
    const content = this.read();
    return content && typeof content === "object" ? Object.keys(content).map((key) => [key, this.child(key)]) : [];
  }

  /** The document that this is, or that its text holds. */
  document(parse: (text: string) => unknown = JSON.parse): Value {
    if (this.knownText === undefined) return this;
    try {
      return new Value(parse(this.knownText), this.path);
    } catch {
      // The parser's message would quote the text.
      throw new Undecided(`${this.path.join(".")} cannot be parsed`);
    }
  }

  private read(): unknown {
    if (!this.isUnknown) return this.content;
    throw new Undecided(`${this.path.join(".")} is not known yet, and is checked during the update`);
  }

  private child(key: string): Value {
    if (!this.isGiven) return this;
    const path = [...this.path, key];
    try {
      return new Value((this.content as Record<string, unknown>)[key], path);
    } catch (error) {
      if (error instanceof UnknownValueError) return new Value(UNKNOWN, path);
      throw error;
    }
  }
}
