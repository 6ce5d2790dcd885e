import * as yaml from "js-yaml";
import { YAML_SCHEMA } from "../document";
import { Deferred, type Later, gather, isRecord, whenKnown } from "../later";
import { closest, suggest } from "../suggest";
import type { Node } from "./node";
import type { Landing, Resolver } from "./resolver";

const longForm = (tag: string, argument: unknown): unknown => ({
  [tag === "!Ref" ? "Ref" : `Fn::${tag.slice(1)}`]: argument,
});

const anyTag = { matchByTagPrefix: true, identify: () => false };

/** Reads CloudFormation's short forms, such as `!Ref`, as their long ones. */
export const TREE_SCHEMA: yaml.Schema = YAML_SCHEMA.withTags(
  yaml.defineScalarTag("!", { ...anyTag, resolve: (text, _, tag) => longForm(tag, text) }),
  yaml.defineSequenceTag<{ tag: string; items: unknown[] }, unknown>("!", {
    ...anyTag,
    create: (tag) => ({ tag, items: [] }),
    addItem: ({ items }, item) => void items.push(item),
    finalize: ({ tag, items }) => longForm(tag, items),
  }),
  yaml.defineMappingTag<{ tag: string; map: Record<string, unknown> }, unknown>("!", {
    ...anyTag,
    create: (tag) => ({ tag, map: {} }),
    addPair: ({ map }, key, value) => yaml.mapTag.addPair(map, key, value),
    has: ({ map }, key) => yaml.mapTag.has(map, key),
    keys: (result) => Object.keys(result as object),
    get: (result, key) => (result as Record<string, unknown>)[String(key)],
    finalize: ({ tag, map }) => longForm(tag, map),
  }),
);

/** The name of the CloudFormation function that a value calls, if it does. */
export function intrinsicIn(value: unknown): string | undefined {
  if (!isRecord(value)) return undefined;
  const [name, other] = Object.keys(value);
  if (name === undefined || other !== undefined) return undefined;
  // A schema may have a property named Ref.
  return name.startsWith("Fn::") || (name === "Ref" && typeof value.Ref === "string") ? name : undefined;
}

/** One call of a function, with ways to read its argument. */
class Call {
  constructor(
    readonly argument: Node,
    readonly landing: Landing,
    readonly resolver: Resolver,
  ) {}

  get isList(): boolean {
    return Array.isArray(this.argument.value);
  }

  items(...expected: string[]): [Node, Node, Node] {
    const { argument } = this;
    if ((argument.value as unknown[] | undefined)?.length !== expected.length || !this.isList) {
      this.resolver.fail(argument, `must be a list: [${expected.join(", ")}].`);
    }
    return [argument.child(0), argument.child(1), argument.child(2)];
  }

  value(node: Node): unknown {
    return this.resolver.moved(node, this.landing);
  }

  text(node: Node): Later<string> {
    return this.resolver.textOf(node, this.landing);
  }

  word(node: Node): string {
    return this.resolver.known(this.resolver.textOf(node, { ...this.landing, guarded: false }), node);
  }

  /** Computes from a list now or when it is known. */
  withList<T>(node: Node, compute: (items: unknown[]) => T | undefined, fault: string): unknown {
    const list = gather(this.value(node));
    const result = (known: unknown): T | undefined => (Array.isArray(known) ? compute(known) : undefined);
    if (!(list instanceof Deferred)) return result(list) ?? this.resolver.fail(node, fault);
    return this.resolver.siteOf(node).whenKnown(list, (known, site) => result(known) ?? site.error(fault));
  }
}

const FUNCTIONS: Record<string, (call: Call) => unknown> = {
  Ref: (call) => call.resolver.sources.named(call.word(call.argument), call.argument),
  "Fn::GetAtt"(call) {
    const parts = call.isList ? call.items("id", "attribute").slice(0, 2) : [call.argument];
    const name = parts.map((part) => call.word(part)).join(".");
    if (!name.includes(".")) call.resolver.fail(call.argument, "needs an id and an attribute, as in Bucket.Arn.");
    return call.resolver.sources.named(name, call.argument);
  },
  "Fn::ImportValue": (call) => call.resolver.sources.reference(call.word(call.argument), call.argument),
  "Fn::Sub": substitute,
  "Fn::Join"(call) {
    const [separator, list] = call.items("separator", "list");
    const { resolver } = call;
    const opened = resolver.open(list);
    if (!Array.isArray(opened.value)) {
      const between = call.word(separator);
      return call.withList(list, (items) => items.join(between), "must be a list.");
    }
    const pieces = opened.value.map((_, index) => call.text(opened.child(index)));
    return resolver.join(pieces, list, call.word(separator));
  },
  "Fn::Split"(call) {
    const [separator, text] = call.items("separator", "text");
    const between = call.word(separator);
    return whenKnown(call.text(text), (known) => known.split(between));
  },
  "Fn::Select"(call) {
    const [index, list] = call.items("index", "list");
    const position = Number(call.word(index));
    const picked = call.withList(list, (items) => items[position], "must be a list that has an item at this index.");
    // For a number, this notes how it was written.
    if (typeof picked === "number") call.value(call.resolver.descend(list, [position]));
    return picked;
  },
  "Fn::If"(call) {
    const [condition, whenTrue, whenFalse] = call.items("condition", "value if true", "value if false");
    const name = call.word(condition);
    const verdict = call.resolver.sources.reference(name, condition);
    if (verdict !== "true" && verdict !== "false") {
      call.resolver.fail(condition, `is a condition, so its entry in references must be plain true or false.`);
    }
    return call.value(verdict === "true" ? whenTrue : whenFalse);
  },
  "Fn::Base64": (call) => whenKnown(call.text(call.argument), (known) => Buffer.from(known).toString("base64")),
  "Fn::ToJsonString": (call) => whenKnown(gather(call.value(call.argument)), (known) => JSON.stringify(known)),
};

const OTHER_FUNCTIONS = /^Fn::(And|Cidr|Condition|Equals|FindInMap|ForEach|GetAZs|Length|Not|Or|Transform)$/;

/** A name that resembles no function is not repeated: it may be a password that starts with "!". */
function unsupported(name: string): string {
  const names = Object.keys(FUNCTIONS);
  if (OTHER_FUNCTIONS.test(name) || closest(name, names)) return `${name} is not supported. ${suggest(name, names)}`;
  return `calls an unknown function. If it is text that starts with "!", put it in quotes. The functions are ${names.join(", ")}.`;
}

export function resolveIntrinsic(name: string, node: Node, landing: Landing, resolver: Resolver): unknown {
  const run = FUNCTIONS[name] ?? resolver.fail(node, unsupported(name));
  return run(new Call(resolver.open(node.child(name)), landing, resolver));
}

/** Serverless fills in its own variables first, so they may form part of a placeholder's name. */
function substitute(call: Call): Later<string> {
  const { resolver } = call;
  const [template, variables] = call.isList ? call.items("text", "variables") : [call.argument];
  const runs: Later<string>[] = [];
  for (const piece of resolver.piecesOf(template, call.landing)) {
    const joins = typeof piece === "string" && typeof runs.at(-1) === "string";
    runs.push(joins ? `${runs.pop() as string}${piece}` : piece);
  }
  const placeholder = (name: string): Later<string> => {
    if (name.startsWith("!")) return `\${${name.slice(1)}}`;
    if (/^[^:]+:[^:]/.test(name)) return `\${${name}}`;
    const own = variables && resolver.descend(variables, [name.trim()]);
    if (own?.value !== undefined) return call.text(own);
    return call.text(template.holding(resolver.sources.named(name.trim(), template)));
  };
  const pieces = runs.flatMap((run) =>
    typeof run === "string"
      ? run.split(/\$\{([^{}]+)\}/).map((part, index) => (index % 2 === 0 ? part : placeholder(part)))
      : [run],
  );
  return resolver.join(pieces, template);
}
