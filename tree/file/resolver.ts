import { spelling } from "../definition/shapes";
import { DocumentError } from "../document";
import { Deferred, type Later, gather, isRecord, whenKnown } from "../later";
import { MAX_DEPTH, MAX_FILE_BYTES } from "../limits";
import { digitsOf } from "../positions";
import { type Path, formatPath } from "../problems";
import { type Report, Site } from "../site";
import { intrinsicIn, resolveIntrinsic } from "./intrinsics";
import { type Lookups, UNREAD_PARAMETER } from "./lookups";
import { Node, isContainer } from "./node";
import {
  type Choice,
  type Literal,
  type Query,
  type Template,
  type Variable,
  VariableSyntaxError,
  parseTemplate,
} from "./syntax";

/** Answers one query of a variable. A node with no value lets the next choice count. */
export interface Sources {
  answer(source: string, parameters: string[], address: string, asker: Node): Node;
  /** What stands for any value of a source whose names a preview does not know. */
  unknown(source: string): Later<string> | undefined;
  /** The fix for a query that has no value. */
  fixFor(source: string): string;
  /** The value of `Ref` or `GetAtt` for `Id` or `Id.Attribute`. */
  named(name: string, asker: Node): unknown;
  /** The value of `references` under this name. */
  reference(name: string, asker: Node): unknown;
}

/** Where a value ends up in the tree. */
export interface Landing {
  path: Path;
  /** Here, a value from the environment is a secret. */
  guarded: boolean;
}

/** Unwinds from a fault that has been reported. */
class Unresolved extends Error {}

/** Stands for a value whose fault has been reported. Like any unknown value, it passes the checks around it. */
const FAULTY = new Deferred([undefined], () => undefined);

const GUARDED_KEYS = new Set(["environment", "buildArgs", "headers", "customParameters"].map(spelling));
/** Servers often take their key in the URL. */
const GUARDED_URLS = /^(tools\.[^.]*\.(mcp|serverurl)|agents\.[^.]*\.harness\.mcpservers(\.\d+)?\.endpoint)$/;
const MAX_STEPS = 200_000;
const MAX_CHAIN = 3 * MAX_DEPTH;

/** Follows variables on demand, so that those in a part of the file that is not deployed are never looked at. */
export class Resolver {
  sources!: Sources;
  private readonly opened = new Map<Node, Node | Unresolved>();
  private readonly opening = new Set<Node>();
  private readonly resolving = new Set<Node>();
  private readonly inert = new WeakMap<object, boolean>();
  /** By the path where each lands: the numbers that a function such as `Fn::If` picked. */
  private readonly movedDigits = new Map<string, string>();
  private steps = 0;
  private characters = 0;

  constructor(
    readonly report: Report,
    readonly folder: string,
    readonly lookups: Lookups,
  ) {}

  siteOf(node: Node): Site {
    return new Site(this.report, { folder: this.folder, locate: () => node.place });
  }

  fail(node: Node, message: string): never {
    this.siteOf(node).error(message);
    throw new Unresolved();
  }

  /** Reports a fault, and gives a node that causes no further ones. */
  faulty(node: Node, message: string): Node {
    this.siteOf(node).error(message);
    return node.holding(FAULTY);
  }

  /** The node that this one stands for: itself, unless it is just one variable. */
  open(node: Node): Node {
    if (!hasVariables(node)) return node;
    let result = this.opened.get(node);
    if (!result) {
      try {
        result = this.guard(this.opening, node, () => {
          const [first, ...more] = this.parse(node);
          return typeof first === "object" && more.length === 0 ? this.evaluate(first, node) : node;
        });
      } catch (error) {
        if (!(error instanceof Unresolved)) throw error;
        result = error;
      }
      this.opened.set(node, result);
    }
    if (result instanceof Unresolved) throw result;
    return result;
  }

  /** Like `open`, for readers that go on after a fault. */
  peek(node: Node): Node {
    return this.surviving(
      () => this.open(node),
      () => node.holding(FAULTY),
    );
  }

  /** The node under these keys, which may lead through variables and into values that are not known yet. */
  descend(node: Node, keys: Path): Node {
    return keys.reduce((parent: Node, key) => {
      const opened = this.open(parent);
      if (!(opened.value instanceof Deferred)) return opened.child(key);
      return opened.holding(whenKnown(opened.value, (known) => partOf(known, key)));
    }, node);
  }

  /** The data under a node, with a `Deferred` for each value that only a deployment knows. */
  resolve(node: Node, landing: Landing): unknown {
    const opened = this.open(node);
    const { value, provenance } = opened;
    if (value === FAULTY) throw new Unresolved();
    if (provenance === "environment" && landing.guarded) return this.lookups.secret(value as string);
    if (provenance !== "written" || this.isInert(value)) return value;
    return this.guard(this.resolving, opened, () => {
      if (typeof value === "string") return this.join(this.piecesOf(opened, landing), opened);
      const intrinsic = intrinsicIn(value);
      if (intrinsic) return resolveIntrinsic(intrinsic, opened, landing, this);
      const part = (key: string | number): unknown => this.resolveOrReport(opened.child(key), within(landing, key));
      if (Array.isArray(value)) return value.map((_, index) => part(index)).filter((item) => item !== undefined);
      const entries = Object.keys(value as object).map((key) => [key, part(key)]);
      return Object.fromEntries(entries.filter(([, entry]) => entry !== undefined));
    });
  }

  /** Like `resolve`, for readers that go on after a fault. */
  resolveOrReport(node: Node, landing: Landing = { path: node.path, guarded: false }): unknown {
    return this.surviving(
      () => this.resolve(node, landing),
      () => {
        this.report.explained.add(formatPath(landing.path));
        return FAULTY;
      },
    );
  }

  /** Text as a list of its literal parts and the values of its variables. */
  piecesOf(node: Node, landing: Landing): Later<string>[] {
    const opened = this.open(node);
    if (!hasVariables(opened)) return [this.textOf(opened, landing)];
    return this.fill(this.parse(opened), opened, landing);
  }

  /** Like `resolve`, for a value that leaves the place where it was written. */
  moved(node: Node, landing: Landing): unknown {
    const value = this.resolve(node, landing);
    if (typeof value === "number") this.movedDigits.set(formatPath(landing.path), this.digitsOf(value, node, landing));
    return value;
  }

  /** How the value of a node that lands at `path` was written. */
  writtenAt(node: Node, path: Path): string | undefined {
    return node.place.written ?? this.movedDigits.get(formatPath(path));
  }

  private digitsOf(value: number, node: Node, { path }: Landing): string {
    return digitsOf(value, this.writtenAt(this.open(node), path));
  }

  /** A value that becomes part of a text. Its faults are reported at `user`. */
  textOf(node: Node, landing: Landing, user: Node = node): Later<string> {
    const value = this.resolve(node, landing);
    if (typeof value === "number") return this.digitsOf(value, node, landing);
    const message = "puts a list, a map or nothing into a text. Name a single value.";
    if (!(value instanceof Deferred)) return isScalar(value) ? String(value) : this.fail(user, message);
    return this.siteOf(user).whenKnown(value, (known, site) => String(isScalar(known) ? known : site.error(message)));
  }

  join(pieces: Later<string>[], node: Node, separator = ""): Later<string> {
    for (const piece of pieces) this.characters += separator.length + (typeof piece === "string" ? piece.length : 0);
    if (this.characters > 2 * MAX_FILE_BYTES) throw tooLarge(node);
    return whenKnown(gather(pieces), (known) => known.join(separator));
  }

  /** Text that says what to look up, and so cannot wait. */
  known(text: Later<string>, node: Node): string {
    if (typeof text === "string") return text;
    return this.fail(
      node,
      "builds a name from a value that only a deployment knows. Write the name out, set provider.region, or give " +
        "the value in references, as in AWS::AccountId.",
    );
  }

  private fill(template: Template, node: Node, landing: Landing): Later<string>[] {
    return template.map((part) =>
      typeof part === "string" ? part : this.textOf(this.evaluate(part, node), landing, node),
    );
  }

  private parse(node: Node): Template {
    const text = node.value as string;
    if ((this.characters += text.length) > 2 * MAX_FILE_BYTES) throw tooLarge(node);
    try {
      return parseTemplate(text);
    } catch (error) {
      if (!(error instanceof VariableSyntaxError)) throw error;
      return this.fail(node, error.message);
    }
  }

  private evaluate({ choices }: Variable, node: Node): Node {
    const { written, source } = choices[0] as Query;
    const message = `\${${written}} has no value. ${this.sources.fixFor(source)}`;
    const found = this.firstOf(choices, node) ?? this.unknownOf(choices, node) ?? this.fail(node, message);
    if (!(found.value instanceof Deferred) || choices.some((choice) => !("source" in choice))) return found;
    return found.holding(this.siteOf(node).whenKnown(found.value, (known, site) => known ?? site.error(message)));
  }

  private firstOf(choices: Choice[], node: Node): Node | undefined {
    for (const [index, choice] of choices.entries()) {
      if (++this.steps > MAX_STEPS) throw tooLarge(node);
      if (!("source" in choice)) return this.literal(choice, node);
      const found = this.ask(choice, node);
      if (found.value === undefined || found.value === null) continue;
      const next = found.value instanceof Deferred && this.firstOf(choices.slice(index + 1), node);
      if (!next) return found;
      const both = gather([found.value, this.resolve(next, { path: node.path, guarded: true })]);
      return node.holding(whenKnown(both, ([first, second]) => first ?? second));
    }
    return undefined;
  }

  private unknownOf(choices: Choice[], node: Node): Node | undefined {
    const value = choices.map((choice) => "source" in choice && this.sources.unknown(choice.source)).find(Boolean);
    return value ? node.holding(value) : undefined;
  }

  private ask({ source, parameters, address }: Query, node: Node): Node {
    const word = (template: Template): string =>
      this.known(this.join(this.fill(template, node, { path: node.path, guarded: false }), node), node)
        .trim()
        .replace(/^(['"])(.*)\1$/, "$2");
    return this.open(this.sources.answer(source, parameters.map(word), word(address), node));
  }

  private literal(choice: Literal, node: Node): Node {
    const { template, written, quoted } = choice;
    const [first = "", ...more] = template;
    if (typeof first === "object" && more.length === 0) return this.evaluate(first, node);
    // As a node of its own, text with variables is resolved where it lands.
    if (template.some((part) => typeof part === "object")) return node.holding(written, "written");
    if (quoted) return node.holding(template.join(""));
    try {
      return node.holdingJson(template.join(""));
    } catch {
      return this.fail(node, "a fallback must be a variable, a number, true, false, null or quoted text. Quote it.");
    }
  }

  private guard<T>(active: Set<Node>, node: Node, run: () => T): T {
    if (++this.steps > MAX_STEPS) throw tooLarge(node);
    if (active.has(node)) this.fail(node, "its variables lead back to it, which makes a cycle. Remove one of them.");
    if (this.opening.size + this.resolving.size > MAX_CHAIN) {
      this.fail(node, `ends a chain of over ${MAX_CHAIN} variables. Shorten it.`);
    }
    active.add(node);
    try {
      return run();
    } finally {
      active.delete(node);
    }
  }

  private surviving<T>(run: () => T, otherwise: () => T): T {
    try {
      return run();
    } catch (error) {
      if (!(error instanceof Unresolved)) throw error;
      return otherwise();
    }
  }

  /** Whether data holds nothing to resolve, and so can be used as it is. */
  private isInert(value: unknown): boolean {
    if (typeof value === "string") return !value.includes("${");
    if (value instanceof Node) return false;
    if (!isContainer(value)) return true;
    let inert = this.inert.get(value);
    inert ??= !intrinsicIn(value) && Object.values(value).every((part) => this.isInert(part));
    this.inert.set(value, inert);
    return inert;
  }
}

function within(outer: Landing, key: string | number): Landing {
  const path = [...outer.path, key];
  // The second step is an entry's key, which the user picks.
  const isSetting = path.length !== 2;
  const isGuarded =
    (isSetting && GUARDED_KEYS.has(spelling(String(key)))) || GUARDED_URLS.test(spelling(path.join(".")));
  return { path, guarded: outer.guarded || isGuarded };
}

const hasVariables = ({ value, provenance }: Node): boolean =>
  provenance === "written" && typeof value === "string" && value.includes("${");

const isScalar = (value: unknown): boolean => ["string", "number", "boolean"].includes(typeof value);

function partOf(value: unknown, key: string | number): unknown {
  if (value === UNREAD_PARAMETER) return value;
  if (Array.isArray(value)) return value[Number(key)];
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

const tooLarge = (node: Node): DocumentError =>
  new DocumentError(
    `has variables that take over ${MAX_STEPS} steps or expand to over 64 MB of text. Use fewer, or split it.`,
    node.place.line,
  );
