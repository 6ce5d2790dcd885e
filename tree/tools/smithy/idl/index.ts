import { quote } from "../../../suggest";
import { ELIDED, addTrait, flatten } from "../flatten";
import { type Member, type Model, type Shape, type Traits, membersOf, nameOf } from "../model";
import { Scope } from "./scope";
import { ShapeReader } from "./shapes";
import { Cursor, type Token, syntaxError, tokenize } from "./tokens";
import { readTrait, readValue } from "./values";

interface File {
  metadata: Record<string, unknown>;
  shapes: Map<string, Shape>;
  applied: Map<string, Traits>;
  lines: Map<string, number>;
}

/** Converts one file of Smithy IDL 2.0 to a flattened JSON AST. Faults are thrown as `DocumentError`s. */
export function parseIdl(text: string): Model {
  const tokens = tokenize(text);
  // What a name means depends on the shapes defined after it, so a first reading finds those.
  const declared = readFile(tokens, new Scope()).shapes;
  const { metadata, shapes, applied, lines } = readFile(tokens, new Scope(declared));
  const sorted = Object.fromEntries([...shapes].sort(([a], [b]) => (a < b ? -1 : 1)));
  return flatten(
    { smithy: "2.0", ...(Object.keys(metadata).length > 0 && { metadata }), shapes: sorted },
    applied,
    lines,
  );
}

function readFile(tokens: Token[], scope: Scope): File {
  const cursor = new Cursor(tokens);
  const suffixes = readControls(cursor, scope);
  const metadata = Object.create(null) as Record<string, unknown>;
  while (cursor.accept("metadata")) {
    const key = cursor.take("a key", "name", "string");
    cursor.expect("=");
    addTrait(metadata, key.text, readValue(cursor, scope), key.line);
  }
  cursor.expect("namespace");
  scope.namespace = cursor.take("a namespace, such as example.weather", "name").text;
  while (cursor.accept("use")) {
    if (!cursor.peek().text.includes("#")) throw cursor.unexpected("a full name, such as aws.protocols#restJson1");
    const { text } = cursor.take("a full name", "name");
    scope.imports.set(nameOf(text), text);
  }
  const reader = new ShapeReader(cursor, scope, suffixes);
  const applied = new Map<string, Traits>();
  while (cursor.peek().kind !== "end") {
    if (cursor.accept("apply")) readApply(cursor, scope, applied, reader.lines);
    else reader.readStatement();
  }
  for (const [id, resource] of reader.boundTo) takeTargets(reader.shapes.get(id) as Shape, reader.shapes.get(resource));
  return { metadata: { ...metadata }, shapes: reader.shapes, applied, lines: reader.lines };
}

function readControls(cursor: Cursor, scope: Scope): Record<string, string> {
  const suffixes = { input: "Input", output: "Output" };
  while (cursor.accept("$")) {
    const key = cursor.take("a control, such as version", "name", "string");
    cursor.expect(":");
    const given = readValue(cursor, scope);
    const value = typeof given === "string" ? given : JSON.stringify(given);
    if (key.text === "operationInputSuffix") suffixes.input = value;
    if (key.text === "operationOutputSuffix") suffixes.output = value;
    if (key.text === "version" && !/^2(\.\d+)?$/.test(value)) {
      throw syntaxError(key, `only IDL 2 is read, not ${quote(value)}. Run \`smithy migrate\`, or give the JSON AST.`);
    }
  }
  return suffixes;
}

function readApply(cursor: Cursor, scope: Scope, applied: File["applied"], lines: File["lines"]): void {
  const name = cursor.take("the name of a shape", "name");
  const id = scope.shape(name);
  if (!lines.has(id)) lines.set(id, name.line);
  const traits = applied.get(id) ?? {};
  applied.set(id, traits);
  if (!cursor.accept("{")) return readTrait(cursor, scope, traits);
  while (!cursor.accept("}")) readTrait(cursor, scope, traits);
}

/** Gives members written as `$name` the types of the resource's identifiers and properties. */
function takeTargets(shape: Shape, resource: Shape | undefined): void {
  const known = [resource?.identifiers ?? {}, resource?.properties ?? {}] as Record<string, Member>[];
  for (const [name, member] of Object.entries(membersOf(shape))) {
    if (member.target === ELIDED)
      member.target = known.find((map) => Object.hasOwn(map, name))?.[name]?.target ?? ELIDED;
  }
}
