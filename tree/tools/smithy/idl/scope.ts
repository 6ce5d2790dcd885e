import { DocumentError } from "../../../document";
import { closest, quote } from "../../../suggest";
import { type Shape, nameOf } from "../model";
import { LIST_TRAITS, PRELUDE_TRAITS, PRELUDE_TYPES } from "../prelude";
import type { Token } from "./tokens";

const PRELUDE = new Set([...PRELUDE_TYPES.keys(), ...PRELUDE_TRAITS]);

/** Turns the names in a file into absolute shape ids. */
export class Scope {
  namespace = "smithy.api";
  readonly imports: Map<string, string> = new Map();

  /** `declared` is absent on the first reading, whose purpose is to find it. */
  constructor(private readonly declared?: ReadonlyMap<string, Shape> | undefined) {}

  resolve(written: string): string {
    if (written.includes("#")) return written;
    const [name = ""] = written.split("$");
    const local = `${this.namespace}#${name}`;
    const id =
      this.imports.get(name) ?? (PRELUDE.has(name) && !this.declared?.has(local) ? `smithy.api#${name}` : local);
    return id + written.slice(name.length);
  }

  /** The id of a shape, which the file or the prelude must define. */
  shape(token: Token): string {
    const id = this.resolve(token.text);
    const [container = ""] = id.split("$");
    const inPrelude = container.startsWith("smithy.api#") && PRELUDE_TYPES.has(nameOf(container));
    if (!this.declared || this.declared.has(container) || inPrelude) return id;
    throw this.undefinedError(token, PRELUDE_TYPES.keys(), "Define it here: a model must be whole in one file.");
  }

  /** The id of a trait. Those of other namespaces, such as AWS's, are taken on trust. */
  trait(token: Token): string {
    const id = this.resolve(token.text);
    if (!this.declared || this.declared.has(id) || !id.startsWith(`${this.namespace}#`)) return id;
    const fix = 'Import it, as in "use aws.protocols#restJson1".';
    throw this.undefinedError(token, [...PRELUDE_TRAITS, ...this.imports.keys()], fix);
  }

  /** The value of a trait that is written without one. */
  emptyValue(trait: string): unknown {
    const inPrelude = trait.startsWith("smithy.api#") && LIST_TRAITS.includes(nameOf(trait));
    return inPrelude || this.declared?.get(trait)?.type === "list" ? [] : {};
  }

  private undefinedError({ text, line }: Token, others: Iterable<string>, fix: string): DocumentError {
    const meant = closest(text, [...others, ...[...(this.declared?.keys() ?? [])].map(nameOf)]);
    const advice = meant === undefined || meant === text ? fix : `Did you mean ${quote(meant)}?`;
    return new DocumentError(`uses ${quote(text)}, which it does not define. ${advice}`, line);
  }
}
