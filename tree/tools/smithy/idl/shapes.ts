import { quote, suggest } from "../../../suggest";
import { ELIDED, addTrait } from "../flatten";
import { type Member, REFERENCES, type Shape, type Traits, nameOf, withMembers } from "../model";
import { SIMPLE_TYPES, UNIT } from "../prelude";
import type { Scope } from "./scope";
import { type Cursor, type Token, syntaxError } from "./tokens";
import { readEntries, readList, readTraits, readValue } from "./values";

const LIFECYCLE = ["create", "put", "read", "update", "delete", "list"];
const PROPERTIES = new Map([
  ["service", ["version", "operations", "resources", "errors", "rename"]],
  ["resource", ["identifiers", "properties", ...LIFECYCLE, "operations", "collectionOperations", "resources"]],
  ["operation", ["input", "output", "errors"]],
]);
const FIXED = new Map([
  ["list", ["member"]],
  ["map", ["key", "value"]],
]);
const TYPES = [...SIMPLE_TYPES, "structure", "union", "enum", "intEnum", ...FIXED.keys(), ...PROPERTIES.keys()];

/** Reads the shape statements of one file. */
export class ShapeReader {
  readonly shapes: Map<string, Shape> = new Map();
  /** Where each shape is defined, by its id. */
  readonly lines: Map<string, number> = new Map();
  /** The resource named by `for`, by the id of the shape that takes its members' types from it. */
  readonly boundTo: Map<string, string> = new Map();

  constructor(
    private readonly cursor: Cursor,
    private readonly scope: Scope,
    /** What the names of inline inputs and outputs end in. */
    private readonly suffixes: Record<string, string>,
  ) {}

  readStatement(): void {
    const traits = readTraits(this.cursor, this.scope);
    const type = this.cursor.take("a shape, such as a structure", "name");
    if (!TYPES.includes(type.text)) {
      throw syntaxError(type, `${quote(type.text)} is not a type of shape. ${suggest(type.text, TYPES)}`);
    }
    this.readShape(type.text, this.identifier("the shape's name"), traits);
  }

  private identifier(what: string): Token {
    if (!/^\w+$/.test(this.cursor.peek().text)) throw this.cursor.unexpected(what);
    return this.cursor.take(what, "name");
  }

  private readShape(type: string, name: Token, traits: Traits): Member {
    const { cursor, scope } = this;
    const id = `${scope.namespace}#${name.text}`;
    if (this.shapes.has(id) || scope.imports.has(name.text)) {
      throw syntaxError(name, `${quote(name.text)} is defined twice. Rename one.`);
    }
    let shape: Shape = { type, traits };
    if (cursor.accept("for")) this.boundTo.set(id, this.readReference().target);
    if (cursor.accept("with")) shape.mixins = this.readReferences();
    if (PROPERTIES.has(type)) shape = { ...shape, ...this.readProperties(type, id) };
    else if (!SIMPLE_TYPES.includes(type)) shape = withMembers(shape, this.readMembers(shape));
    this.shapes.set(id, shape);
    this.lines.set(id, name.line);
    return { target: id };
  }

  private readReference(): Member {
    return { target: this.scope.shape(this.cursor.take("the name of a shape", "name", "string")) };
  }

  private readReferences(): Member[] {
    this.cursor.expect("[");
    return readList(this.cursor, () => this.readReference());
  }

  private readMembers({ type, mixins }: Shape): Record<string, Member> {
    const members = new Map<string, Member>();
    const start = this.cursor.peek();
    this.cursor.expect("{");
    while (!this.cursor.accept("}")) {
      const traits = readTraits(this.cursor, this.scope);
      const isElided = this.cursor.accept("$");
      const name = this.identifier('a member or "}"');
      if (members.has(name.text)) throw syntaxError(name, `${quote(name.text)} is given twice. Keep one.`);
      members.set(name.text, { target: this.readTarget(type, name, isElided, traits), traits });
    }
    const fixed = FIXED.get(type);
    const names = [...members.keys()];
    if (fixed && (names.some((name) => !fixed.includes(name)) || (!mixins && names.length < fixed.length))) {
      throw syntaxError(start, `a ${type} must have ${fixed.map(quote).join(" and ")}, and nothing else.`);
    }
    return Object.fromEntries(members);
  }

  /** Reads what follows a member's name, and adds its value to its traits. */
  private readTarget(type: string, name: Token, isElided: boolean, traits: Traits): string {
    const isEnum = type === "enum" || type === "intEnum";
    let target = isEnum ? UNIT : ELIDED;
    if (!isEnum && !isElided) {
      this.cursor.expect(":");
      target = this.readReference().target;
    }
    const trait = isEnum ? "smithy.api#enumValue" : "smithy.api#default";
    if (this.cursor.accept("=")) addTrait(traits, trait, readValue(this.cursor, this.scope), name.line);
    else if (type === "enum") traits[trait] ??= name.text;
    return target;
  }

  private readProperties(type: string, id: string): Record<string, unknown> {
    const { cursor } = this;
    const allowed = PROPERTIES.get(type) as string[];
    cursor.expect("{");
    const properties = readEntries(cursor, "}", (key) => {
      if (!allowed.includes(key)) {
        throw syntaxError(cursor.peek(), `${quote(key)} is not a property of this ${type}. ${suggest(key, allowed)}`);
      }
      if (key in this.suffixes && cursor.accept(":=")) {
        const name = { ...cursor.peek(), text: nameOf(id) + this.suffixes[key] };
        return this.readShape("structure", name, { ...readTraits(cursor, this.scope), [`smithy.api#${key}`]: {} });
      }
      const count = REFERENCES.get(key);
      if (count === undefined) return readValue(cursor, this.scope);
      if (count !== "map") return count === "one" ? this.readReference() : this.readReferences();
      cursor.expect("{");
      return readEntries(cursor, "}", () => this.readReference());
    });
    return type === "operation" ? { input: { target: UNIT }, output: { target: UNIT }, ...properties } : properties;
  }
}
